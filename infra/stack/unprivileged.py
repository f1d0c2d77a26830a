"""Run a service as an unprivileged user when Relevo itself runs as root.

That user may be unable to reach the service's folders, for instance below /root. The service then gets a
private mount namespace in which the closed folder is an empty one that holds only those, at the same paths.
Run as a script, this file sets that up and becomes the service, so it imports only the standard library.
"""

import ctypes
import os
import pwd
import sys
from pathlib import Path

USER = "nobody"
CLONE_NEWNS, MS_BIND, MS_REC, MS_SLAVE = 0x20000, 0x1000, 0x4000, 0x80000


def service_user() -> tuple[int, int] | None:
    """The user and group that services run as, or None when that is whoever runs Relevo."""
    if os.geteuid() != 0:
        return None
    user = pwd.getpwnam(USER)
    return user.pw_uid, user.pw_gid


def unprivileged(command: list[str], folder: Path, prefix: Path) -> list[str]:
    """`command`, made to run as the service user, in `folder`, with the programs in `prefix`."""
    if service_user() is None:
        return command
    return [sys.executable, "-I", "-S", __file__, str(folder), str(prefix), *command]


def _closed_parent(path: Path, uid: int, gid: int) -> Path | None:
    for parent in reversed(path.parents):
        info = parent.stat()
        if not info.st_mode & (0o100 if info.st_uid == uid else 0o010 if info.st_gid == gid else 0o001):
            return parent
    return None


def _reveal(closed: dict[Path, Path]) -> None:
    if sys.platform != "linux":
        raise OSError(0, "this system has no mount namespaces")
    libc = ctypes.CDLL(None, use_errno=True)

    def check(result: int) -> None:
        if result:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    check(libc.unshare(CLONE_NEWNS))
    check(libc.mount(None, b"/", None, MS_REC | MS_SLAVE, None))  # No mount below leaves this process.
    handles = {path: os.open(path, os.O_RDONLY) for path in closed}
    for parent in set(closed.values()):
        check(libc.mount(b"tmpfs", bytes(parent), b"tmpfs", 0, b"mode=755,size=1m"))
    for path, handle in handles.items():
        path.mkdir(parents=True, exist_ok=True)
        check(libc.mount(f"/proc/self/fd/{handle}".encode(), bytes(path), None, MS_BIND | MS_REC, None))


def _become(folder: Path, prefix: Path, command: list[str]) -> None:
    user = service_user()
    assert user
    umask = os.umask(0o022)
    if closed := {path: parent for path in (folder, prefix) if (parent := _closed_parent(path, *user))}:
        try:
            _reveal(closed)
        except OSError as error:
            sys.exit(
                f"Services don't run as root, and the user {USER} can't enter {min(closed.values())} (a "
                f"private mount was refused: {error.strerror}). Set RELEVO_HOME and RELEVO_CACHE to folders "
                "that every user can reach, such as /var/lib/relevo and /var/cache/relevo, or run Relevo as "
                "an ordinary user."
            )
    os.umask(umask)
    os.setgroups([])
    os.setgid(user[1])
    os.setuid(user[0])
    os.chdir(folder)
    os.execv(command[0], command)


if __name__ == "__main__":
    _become(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
