"""What `relevo doctor` can tell from this machine alone, with no service answering."""

import os
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from infra.settings import Settings
from infra.stack.home import Home
from infra.stack.running import SERVICES
from infra.stack.supervisor import Record

GB = 10**9


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str
    remedy: str | None = None


def _finding(name: str, ok: bool, detail: str, remedy: str) -> Finding:
    return Finding(name, ok, detail, None if ok else remedy)


def examine_machine(settings: Settings) -> list[Finding]:
    """`settings` is what the operator set, `load_settings(local=False)`."""
    folders = [_folder("RELEVO_HOME", settings.home), _folder("RELEVO_CACHE", settings.cache)]
    if not _usable(settings.home):
        return [*folders, _memory()]
    return [*folders, _memory(), _secrets(settings), *_processes(settings)]


def _existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))


def _usable(folder: Path) -> bool:
    return _existing(folder).is_dir() and os.access(_existing(folder), os.R_OK | os.W_OK | os.X_OK)


def _folder(variable: str, folder: Path) -> Finding:
    if not _usable(folder):
        remedy = f"Run Relevo as the folder's owner, or set {variable} to a folder of yours."
        return Finding(variable, False, f"{folder} is not a folder that you can write to", remedy)
    free = shutil.disk_usage(_existing(folder)).free
    remedy = f"Free 2 GB, or move the folder and set {variable}. Below 100 MB nothing more is stored."
    return _finding(variable, free >= 2 * GB, f"{folder}, {free / GB:.1f} GB free", remedy)


def _memory() -> Finding:
    memory = psutil.virtual_memory()
    detail = f"{memory.available / GB:.1f} GB available of {memory.total / GB:.1f} GB"
    enough = memory.total >= 3.5 * GB and memory.available >= GB / 4
    return _finding("memory", enough, detail, "Relevo needs a machine with 4 GB. Close other programs.")


def _secrets(settings: Settings) -> Finding:
    private = (settings.local_env, settings.keys, Home(settings.home).choices)
    exposed = shlex.join(str(path) for path in private if path.exists() and path.stat().st_mode & 0o077)
    detail = f"other users can read {exposed}" if exposed else "only their owner can read them"
    return _finding("secrets", not exposed, detail, f"Run: chmod go-rwx {exposed}")


def _processes(settings: Settings) -> Iterator[Finding]:
    home = Home(settings.home)
    record = Record.read(home)
    if record.supervisor is None:
        # A deployment that brings all its own services needs no supervisor.
        if any(getattr(settings, setting) is None for setting, _, _ in SERVICES.values()):
            yield Finding("supervisor", False, "not running", "Run `relevo up`.")
        return
    supervised = record.supervisor.alive()
    detail = f"process {record.supervisor.pid}" if supervised else "it was killed"
    yield _finding("supervisor", supervised, detail, "Run `relevo up`, which recovers everything.")
    for name, process in record.programs.items():
        if process.alive():
            yield Finding(f"{name} process", True, f"process {process.pid}")
        else:
            remedy = "It is being restarted." if supervised else "Run `relevo up`."
            remedy += f" If it keeps dying, the cause is in {home.log(name)}."
            detail = f"not running. Its log ends:\n{home.log_tail(name)}"
            yield Finding(f"{name} process", False, detail, remedy)
