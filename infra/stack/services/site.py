"""Where one service lives: its programs, and a folder that belongs to the user it runs as."""

import http.client
import os
import subprocess
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from infra.errors import Unavailable
from infra.stack.home import Home, write_private
from infra.stack.supervisor import Program
from infra.stack.unprivileged import service_user, unprivileged

LOOPBACK = "127.0.0.1"

# A program, and the values of the settings through which Relevo reaches it.
Prepared = tuple[Program, dict[str, str]]


def http_get(url: str, timeout: float = 2) -> tuple[int, bytes]:
    """The status and body, or status 0 when nothing answers. Never goes through a proxy."""
    parts = urlsplit(url)
    try:
        with closing(http.client.HTTPConnection(parts.netloc, timeout=timeout)) as connection:
            connection.request("GET", f"{parts.path}?{parts.query}".rstrip("?"))
            response = connection.getresponse()
            return response.status, response.read()
    except (OSError, http.client.HTTPException):
        return 0, b""


class Site:
    def __init__(self, name: str, home: Home, prefix: Path) -> None:
        self.name, self.home, self.prefix = name, home, prefix
        self.folder = home.services / name
        self.make_folder(".")
        self.make_folder("tmp")
        # Nothing is inherited: the operator's keys and proxies are no business of a service.
        self._environment = {
            "PATH": f"{prefix}/bin:/usr/bin:/bin",
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder / "tmp"),
            "TZ": "UTC",
            "LC_ALL": "C",  # On macOS, Postgres doesn't start without a locale.
        }

    def make_folder(self, name: str) -> None:
        (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        if owner := service_user():
            os.chown(self.folder / name, *owner, follow_symlinks=False)

    def write(self, name: str, text: str) -> None:
        write_private(self.folder / name, text, service_user())

    def port(self, purpose: str) -> int:
        return self.home.port(f"{self.name}.{purpose}")

    def secret(self, purpose: str) -> str:
        return self.home.secret(f"{self.name}.{purpose}")

    def run(self, *command: str, stdin: str = "") -> None:
        done = subprocess.run(
            self._command(list(command)),
            cwd=self.folder,
            env=self._environment,
            input=stdin.encode(),
            capture_output=True,
            umask=0o077,
        )
        if done.returncode:
            raise Unavailable(f"Could not prepare {self.name}. {done.stderr.decode(errors='replace').strip()}")

    def program(self, command: list[str], ready: Callable[[], bool], **environment: str) -> Program:
        return Program(self.name, self._command(command), ready, self.folder, self._environment | environment)

    def _command(self, command: list[str]) -> list[str]:
        return unprivileged([str(self.prefix / "bin" / command[0]), *command[1:]], self.folder, self.prefix)
