"""How long `relevo up` lives: until a signal, in the terminal or detached from it."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path


def interrupt_once() -> None:
    """The first signal to end raises KeyboardInterrupt. Later ones can't cut the stopping short."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        numbers.append(signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)


def detach(command: list[str]) -> int:
    """Run `command` with a descriptor's number appended, until it calls `release` with it (0) or ends.

    Until then it writes to our terminal, so that a password never passes through a file.
    """
    reading, writing = os.pipe()
    child = subprocess.Popen(
        [*command, str(writing)], stdin=subprocess.DEVNULL, pass_fds=[writing], start_new_session=True
    )
    os.close(writing)
    try:
        return 0 if os.read(reading, 1) else child.wait() or 1
    except KeyboardInterrupt:
        child.terminate()
        child.wait()
        raise


def release(descriptor: int, log: Path) -> None:
    """Leave the terminal for `log`, and let the process that called `detach` end."""
    with log.open("ab") as file:
        for standard in (1, 2):
            os.dup2(file.fileno(), standard)
    with suppress(BrokenPipeError):
        os.write(descriptor, b"1")
    os.close(descriptor)
