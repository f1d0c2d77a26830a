"""Envelope encryption: AES-256-GCM with a key per secret, itself encrypted under the master key file."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from infra.errors import Unavailable
from infra.settings import Settings

FORMAT = b"\x01"
_NONCE = 12
# A sealed value begins with its format and its own key, wrapped. Only this part depends on the master key.
HEADER = len(FORMAT) + _NONCE + 32 + 16


def master_key_file(settings: Settings) -> Path:
    return settings.keys / "master.key"


def retired_key_files(settings: Settings) -> list[Path]:
    return sorted(settings.keys.glob("master-retired-*.key"), reverse=True)


def make_master_key(settings: Settings, key: bytes | None = None) -> None:
    """Does nothing if there is one: a key that is replaced takes every stored secret with it."""
    settings.keys.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _new_key(settings, key) as draft, suppress(FileExistsError):
        os.link(draft, master_key_file(settings))


def replace_master_key(settings: Settings, now: datetime) -> Path:
    """Returns where the old key is kept. It is on disk before the new one is, so no crash loses a secret."""
    master = master_key_file(settings)
    retired = settings.keys / f"master-retired-{now:%Y%m%dT%H%M%S}-{secrets.token_hex(2)}.key"
    with _new_key(settings) as draft:
        # The server may run as another user than the command that rotates.
        owner = master.stat()
        os.chown(draft, owner.st_uid, owner.st_gid)
        draft.chmod(owner.st_mode & 0o777)
        os.link(master, retired)
        sync_folder(settings.keys)
        draft.replace(master)
    sync_folder(settings.keys)
    return retired


def seal(settings: Settings, secret: bytes, purpose: str) -> bytes:
    """`purpose` names the secret's place, so a sealed value that is copied to another row won't open.

    Keep the result in a bytea column of its own: that is where a rotation of the master key finds it.
    """
    key = AESGCM.generate_key(256)
    return _wrap(settings, key) + _encrypt(key, secret, purpose)


def unseal(settings: Settings, sealed: bytes, purpose: str) -> bytes:
    with suppress(InvalidTag):
        if found := _unwrap(settings, sealed[:HEADER]):
            return _decrypt(found[1], sealed[HEADER:], purpose)
    raise wrong_master_key()


def rewrapped(settings: Settings, header: bytes) -> bytes | None:
    """`header` under the master key: the same bytes if it already is, and None if no key opens it."""
    if not (found := _unwrap(settings, header)):
        return None
    return header if found[0] == master_key_file(settings) else _wrap(settings, found[1])


def opens(master: bytes, header: bytes) -> bool:
    return _opened(master, header) is not None


def taken_over(settings: Settings, master: bytes, header: bytes) -> bytes | None:
    """`header`, moved from under another installation's master key to under ours. None if that key doesn't open it."""
    return _wrap(settings, key) if (key := _opened(master, header)) else None


def wrong_master_key() -> Unavailable:
    return Unavailable(
        "The master key is missing or is not the one that this database was sealed with. "
        "Restore keys/master.key in RELEVO_HOME, or enter this secret again.",
        es="Falta la llave maestra o no es la de esta base de datos. "
        "Restaura keys/master.key en RELEVO_HOME, o vuelve a introducir este secreto.",
    )


def _wrap(settings: Settings, key: bytes) -> bytes:
    try:
        return FORMAT + _encrypt(master_key_file(settings).read_bytes(), key, "")
    except (OSError, ValueError) as error:
        raise wrong_master_key() from error


def _unwrap(settings: Settings, header: bytes) -> tuple[Path, bytes] | None:
    def files() -> Iterator[Path]:
        yield master_key_file(settings)
        # Listed only now: a rotation may have retired a key since that one was read.
        yield from retired_key_files(settings)

    for file in files():
        with suppress(OSError):
            if key := _opened(file.read_bytes(), header):
                return file, key
    return None


def _opened(master: bytes, header: bytes) -> bytes | None:
    with suppress(ValueError, InvalidTag):
        return _decrypt(master, header[len(FORMAT) :], "")
    return None


@contextmanager
def _new_key(settings: Settings, key: bytes | None = None) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(dir=settings.keys)
    try:
        with os.fdopen(descriptor, "wb") as draft:
            draft.write(key or AESGCM.generate_key(256))
            draft.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _encrypt(key: bytes, plain: bytes, purpose: str) -> bytes:
    nonce = os.urandom(_NONCE)
    return nonce + AESGCM(key).encrypt(nonce, plain, purpose.encode())


def _decrypt(key: bytes, sealed: bytes, purpose: str) -> bytes:
    return AESGCM(key).decrypt(sealed[:_NONCE], sealed[_NONCE:], purpose.encode())
