"""What a home is running right now."""

from dataclasses import dataclass
from typing import Literal

from infra.settings import Settings
from infra.stack.home import Home, read_local_env
from infra.stack.processes import Process
from infra.stack.running import SERVICES
from infra.stack.services.site import http_get
from infra.stack.supervisor import Record

State = Literal["stopped", "starting", "ready", "degraded", "unsupervised"]
ADVICE: dict[State, str] = {
    "stopped": "Relevo is not running. `relevo up` starts it.",
    "starting": "Relevo is starting.",
    "ready": "Relevo is ready.",
    "degraded": "Part of Relevo is not answering. `relevo doctor` says why and how to mend it.",
    "unsupervised": "The supervisor died, so nothing would be restarted. `relevo up` replaces it.",
}


@dataclass(frozen=True)
class ServiceStatus:
    state: Literal["running", "stopped", "external"]
    pid: int | None


@dataclass(frozen=True)
class Status:
    state: State
    url: str | None
    database_url: str | None
    supervisor_pid: int | None
    api_pid: int | None
    worker_pids: list[int]
    services: dict[str, ServiceStatus]


def current_status(settings: Settings) -> Status:
    """`settings` is what the operator set, `load_settings(local=False)`."""
    record = Record.read(Home(settings.home))
    pids = {name: _pid(process) for name, process in record.programs.items()}
    services = {}
    for name, (setting, _, _) in SERVICES.items():
        pid, external = pids.get(name), getattr(settings, setting) is not None
        services[name] = ServiceStatus("running" if pid else "external" if external else "stopped", pid)
    return Status(
        state=_state(record, list(pids.values())),
        url=record.url if pids.get("api") else None,
        database_url=read_local_env(settings.local_env).get("RELEVO_DATABASE_URL"),
        supervisor_pid=_pid(record.supervisor),
        api_pid=pids.get("api"),
        worker_pids=[pid for name, pid in pids.items() if pid and name.startswith("worker-")],
        services=services,
    )


def _pid(process: Process | None) -> int | None:
    return process.pid if process and process.alive() else None


def _state(record: Record, pids: list[int | None]) -> State:
    if not _pid(record.supervisor):
        return "unsupervised" if any(pids) else "stopped"
    if record.url is None:
        return "starting"
    return "ready" if all(pids) and http_get(f"{record.url}/health")[0] == 200 else "degraded"
