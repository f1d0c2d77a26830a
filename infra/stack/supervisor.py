"""Start programs, start them again when they die, and leave none behind."""

import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from infra.errors import Unavailable
from infra.stack.home import Home, read_json, write_private
from infra.stack.processes import Process, stop
from infra.stack.programs import progress

START_SECONDS = 300
START_ATTEMPTS = 3
STEADY_SECONDS = 60


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    ready: Callable[[], bool] = lambda: True
    # A service has a folder and an environment of its own. Relevo's processes inherit the operator's.
    folder: Path | None = None
    environment: dict[str, str] | None = None
    stop_signal: int = signal.SIGTERM
    leftovers: tuple[Path, ...] = ()


@dataclass
class Record:
    """What a home runs, kept on disk for `status`, for `down`, and for the `up` that follows a crash."""

    supervisor: Process | None = None
    url: str | None = None
    services: dict[str, Process] = field(default_factory=dict)
    product: dict[str, Process] = field(default_factory=dict)

    @classmethod
    def read(cls, home: Home) -> "Record":
        if not (saved := read_json(home.processes)):
            return cls()
        services, product = (
            {name: Process(**process) for name, process in saved[group].items()} for group in ("services", "product")
        )
        return cls(Process(**saved["supervisor"]), saved["url"], services, product)

    @property
    def programs(self) -> dict[str, Process]:
        return self.services | self.product

    def stop_programs(self) -> None:
        # Relevo's own processes go first, while they can still hand their work back.
        stop(list(self.product.values()))
        stop(list(self.services.values()))


def backoff(deaths: int) -> float:
    """Seconds to wait after so many deaths in a row."""
    return min(30.0, 0.5 * 2.0 ** min(deaths - 1, 10))


@dataclass
class _Child:
    program: Program
    popen: subprocess.Popen[bytes] | None = None
    started: float = 0
    deaths: int = 0
    restart_at: float = 0


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._record = Record(Process.of(os.getpid()))
        self._children: dict[str, _Child] = {}
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._save()
        threading.Thread(target=self._watch, name="supervisor", daemon=True).start()

    def start(self, program: Program) -> None:
        with self._lock:
            child = self._children[program.name] = _Child(program)
            self._spawn(child)

    def run(self, program: Program) -> tuple[int, bytes]:
        """Run `program` once, with its progress on our standard error. Gives its exit code and output."""
        popen = self._launch(program, subprocess.PIPE, None)
        output, _ = popen.communicate()
        with self._lock:
            del self._group(program)[program.name]
            self._save()
        return popen.returncode, output

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        waiting = list(self._children.values())
        while waiting := [child for child in waiting if not child.program.ready()]:
            for child in waiting:
                if child.deaths >= START_ATTEMPTS or time.monotonic() > deadline:
                    name = child.program.name
                    raise Unavailable(
                        f"{name} did not start. The end of {self.home.log(name)}:\n{self.home.log_tail(name)}"
                    )
            time.sleep(0.2)

    def announce(self, url: str) -> None:
        with self._lock:
            self._record.url = url
            self._save()

    def close(self) -> None:
        with self._lock:
            self._closing.set()
        try:
            self._record.stop_programs()
        except KeyboardInterrupt:  # Ctrl-C while stopping after a failure.
            self._record.stop_programs()
        for child in self._children.values():
            if child.popen:
                child.popen.poll()
            for path in child.program.leftovers:
                with suppress(OSError):
                    path.unlink()
        self.home.processes.unlink(missing_ok=True)

    def _group(self, program: Program) -> dict[str, Process]:
        return self._record.services if program.folder else self._record.product

    def _save(self) -> None:
        write_private(self.home.processes, json.dumps(asdict(self._record), indent=2))

    def _launch(self, program: Program, stdout: int, stderr: int | None) -> subprocess.Popen[bytes]:
        with self._lock:
            # A session of its own keeps Ctrl-C away from it, so that we choose the order of stopping.
            popen = subprocess.Popen(
                program.command,
                cwd=program.folder,
                env=program.environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
                umask=0o077,
            )
            self._group(program)[program.name] = Process.of(popen.pid, program.stop_signal)
            self._save()
            return popen

    def _spawn(self, child: _Child) -> None:
        child.started = time.monotonic()
        with self.home.log(child.program.name).open("ab") as log:
            child.popen = self._launch(child.program, log.fileno(), log.fileno())

    def _watch(self) -> None:
        while not self._closing.wait(0.25):
            # A full disk or a closed terminal must not end the supervision.
            with self._lock, suppress(OSError):
                if self._closing.is_set():
                    return
                for child in self._children.values():
                    self._revive(child)
                self.home.rotate_logs()

    def _revive(self, child: _Child) -> None:
        now, name = time.monotonic(), child.program.name
        if child.popen is None:
            if now >= child.restart_at:
                self._spawn(child)
        elif (code := child.popen.poll()) is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.popen.pid, signal.SIGKILL)
            child.deaths = 1 if now - child.started > STEADY_SECONDS else child.deaths + 1
            child.popen, child.restart_at = None, now + backoff(child.deaths)
            progress(f"{name} ended with code {code} and will be started again. See {self.home.log(name)}")


@contextmanager
def supervising(home: Home) -> Iterator[Supervisor]:
    """Hold the home, clear away what a killed supervisor left running, and stop everything on exit."""
    with home.locked():
        Record.read(home).stop_programs()
        supervisor = Supervisor(home)
        try:
            yield supervisor
        finally:
            supervisor.close()


def shut_down(home: Home) -> bool:
    """Stop whatever runs in `home`, with or without its supervisor. False when nothing did."""
    record = Record.read(home)
    if record.supervisor is None:
        return False
    running = any(process.alive() for process in (record.supervisor, *record.programs.values()))
    stop([record.supervisor], patience=60)
    with home.locked():
        Record.read(home).stop_programs()
        home.processes.unlink(missing_ok=True)
    return running
