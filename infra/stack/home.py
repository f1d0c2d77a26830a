"""What the stack keeps in RELEVO_HOME: its lock, ports, credentials and logs."""

import fcntl
import json
import os
import random
import secrets
import shutil
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from infra.errors import Conflict, Invalid

LOG_BYTES = 10 * 2**20
# Below the range from which Linux and macOS number outgoing connections.
PORTS = range(20_000, 32_000)


def write_private(path: Path, text: str, owner: tuple[int, int] | None = None) -> None:
    """Replace `path` in one step with a file that only its owner can read."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        if owner:
            os.fchown(file.fileno(), *owner)
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except PermissionError:
        raise Invalid(f"{path} is another user's. Run Relevo as that user, or set RELEVO_HOME.") from None
    except ValueError:
        raise Invalid(f"{path} is damaged. Restore it from a copy of the folder.") from None


def read_local_env(path: Path) -> dict[str, str]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {name: value for name, _, value in (line.partition("=") for line in lines)}


def listen(port: int, host: str) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)


def cannot_listen(port: int, host: str) -> str | None:
    """The reason, or None when the port is free."""
    try:
        listen(port, host).close()
    except OSError as error:
        return str(error.strerror).partition(" (")[0]
    return None


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.services = path / "services"
        self.logs = path / "logs"
        self.processes = path / "processes.json"
        self.choices = path / "stack.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the home and hold it. The system frees the lock however its holder dies."""
        try:
            self._create()
            lock = os.open(self.path / "stack.lock", os.O_CREAT | os.O_RDWR, 0o600)
        except OSError as error:
            raise Invalid(
                f"Can't write to {self.path}: {error.strerror}. Set RELEVO_HOME to a folder of yours."
            ) from None
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Conflict(f"Relevo is already running in {self.path}. `relevo down` stops it.") from None
            yield
        finally:
            os.close(lock)

    def _create(self) -> None:
        # Root's services run as another user, who must pass through these folders without listing them.
        mode = 0o711 if os.geteuid() == 0 else 0o700
        for folder in (self.path, self.services):
            folder.mkdir(parents=True, exist_ok=True)
            if not any(folder.iterdir()):  # A folder that already held something keeps its owner's choice.
                folder.chmod(mode)
        self.logs.mkdir(mode=0o700, exist_ok=True)

    def port(self, name: str, *, preferred: int | None = None, host: str = "127.0.0.1") -> int:
        """A free port: the preferred one, else the one that `name` had last time, else a new one."""
        ports = read_json(self.choices).get("ports", {})
        others = {port for other, port in ports.items() if other != name}
        for port in (preferred, ports.get(name), *random.SystemRandom().sample(PORTS, 100)):
            if port and port not in others and not cannot_listen(port, host):
                self._remember("ports", name, port)
                return int(port)
        raise Invalid(f"Can't listen on {host}. Give --host an address of this machine.")

    def secret(self, name: str) -> str:
        known = read_json(self.choices).get("secrets", {})
        if name not in known:
            known[name] = secrets.token_hex(20)
            self._remember("secrets", name, known[name])
        return str(known[name])

    def _remember(self, kind: str, name: str, value: int | str) -> None:
        choices = read_json(self.choices)
        if choices.setdefault(kind, {}).get(name) != value:
            choices[kind][name] = value
            write_private(self.choices, json.dumps(choices, indent=2))

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def log_tail(self, name: str, lines: int = 8) -> str:
        try:
            with self.log(name).open("rb") as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - 4000))
                return "\n".join(log.read().decode(errors="replace").splitlines()[-lines:])
        except FileNotFoundError:
            return ""

    def rotate_logs(self) -> None:
        # Copied, not renamed: each process appends to its log itself, so that it outlives its supervisor.
        for log in self.logs.glob("*.log"):
            if log.stat().st_size > LOG_BYTES:
                with log.open("r+b") as full, log.with_suffix(".log.1").open("wb") as previous:
                    full.seek(-LOG_BYTES, os.SEEK_END)
                    shutil.copyfileobj(full, previous)
                    full.truncate(0)
