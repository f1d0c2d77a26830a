"""Envelope encryption: AES-256-GCM with a key per secret, itself encrypted under the master key file."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from infra.errors import Unavailable
from infra.settings import Settings

_FORMAT = b"\x01"
_NONCE = 12
_WRAPPED_KEY = _NONCE + 32 + 16


def master_key_file(settings: Settings) -> Path:
    return settings.keys / "master.key"


def make_master_key(settings: Settings) -> None:
    """Does nothing if there is one: a key that is replaced takes every stored secret with it."""
    settings.keys.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=settings.keys) as draft, suppress(FileExistsError):
        draft.write(AESGCM.generate_key(256))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, master_key_file(settings))


def seal(settings: Settings, secret: bytes, purpose: str) -> bytes:
    """`purpose` names the secret's place, so a sealed value that is copied to another row won't open."""
    key = AESGCM.generate_key(256)
    return _FORMAT + _encrypt(master_key_file(settings).read_bytes(), key, "") + _encrypt(key, secret, purpose)


def unseal(settings: Settings, sealed: bytes, purpose: str) -> bytes:
    wrapped, body = sealed[1 : 1 + _WRAPPED_KEY], sealed[1 + _WRAPPED_KEY :]
    try:
        return _decrypt(_decrypt(master_key_file(settings).read_bytes(), wrapped, ""), body, purpose)
    except (OSError, InvalidTag) as error:
        raise Unavailable(
            "The master key is missing or is not the one that this database was sealed with. "
            "Restore keys/master.key in RELEVO_HOME.",
            es="Falta la llave maestra o no es la de esta base de datos. Restaura keys/master.key en RELEVO_HOME.",
        ) from error


def _encrypt(key: bytes, plain: bytes, purpose: str) -> bytes:
    nonce = os.urandom(_NONCE)
    return nonce + AESGCM(key).encrypt(nonce, plain, purpose.encode())


def _decrypt(key: bytes, sealed: bytes, purpose: str) -> bytes:
    return AESGCM(key).decrypt(sealed[:_NONCE], sealed[_NONCE:], purpose.encode())
