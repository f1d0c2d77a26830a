"""Processes are known by their id and start time together, because ids are used again."""

import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Process:
    pid: int
    started: str
    stop_signal: int = signal.SIGTERM

    @classmethod
    def of(cls, pid: int, stop_signal: int = signal.SIGTERM) -> "Process":
        return cls(pid, _start_time(pid), stop_signal)

    def alive(self) -> bool:
        try:
            if _start_time(self.pid) != self.started:
                return False
            # A killed process reads as a zombie while its other threads still hold its ports and locks.
            process = psutil.Process(self.pid)
            return process.status() != psutil.STATUS_ZOMBIE or (psutil.LINUX and process.num_threads() > 1)
        except psutil.Error:
            return False

    def send(self, number: int) -> None:
        if self.alive():
            with suppress(psutil.NoSuchProcess):
                psutil.Process(self.pid).send_signal(number)

    def descendants(self) -> list["Process"]:
        found = []
        with suppress(psutil.Error):
            for child in psutil.Process(self.pid).children(recursive=True) if self.alive() else []:
                with suppress(psutil.Error):
                    found.append(Process.of(child.pid))
        return found


def _start_time(pid: int) -> str:
    try:
        created = psutil.Process(pid).create_time()
    except psutil.ZombieProcess:  # macOS forgets when a zombie started.
        return ""
    if not psutil.LINUX:
        return f"{created:.2f}"
    # Linux derives the date from the time of boot, which moves whenever the clock is set.
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{boot}+{created - psutil.boot_time():.2f}"


def stop(processes: list[Process], patience: float = 15) -> None:
    """Ask them to stop, then kill what is left of them and of their descendants."""
    everyone = processes + [child for process in processes for child in process.descendants()]
    for process in processes:
        process.send(process.stop_signal)
    _wait(processes, patience)
    for process in everyone:
        process.send(signal.SIGKILL)
    _wait(everyone, 10)


def _wait(processes: list[Process], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while any(process.alive() for process in processes) and time.monotonic() < deadline:
        time.sleep(0.05)
