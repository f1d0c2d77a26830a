"""Argon2 hashing, kept off the event loop."""

import asyncio
import base64
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from infra.errors import Invalid
from infra.text import storable

MIN_LENGTH = 8
MAX_LENGTH = 256

_hasher = PasswordHasher()
# A hash takes 64 MB, so a burst of sign-ins queues here rather than filling the memory.
_threads = ThreadPoolExecutor(2, "passwords")
# Costs as much to verify as a real hash, and matches no password.
_DECOY = "$argon2id$v=19$m={0.memory_cost},t={0.time_cost},p={0.parallelism}${1}${2}".format(
    _hasher, *(base64.b64encode(secrets.token_bytes(size)).decode().rstrip("=") for size in (16, 32))
)


async def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise Invalid(
            f"A password has between {MIN_LENGTH} and {MAX_LENGTH} characters.",
            es=f"Una contraseña tiene entre {MIN_LENGTH} y {MAX_LENGTH} caracteres.",
        )
    return await asyncio.wrap_future(_threads.submit(_hasher.hash, _canonical(password)))


async def password_matches(password: str, stored: str | None) -> bool:
    """Takes as long with no stored hash, so the time doesn't tell which accounts exist."""

    def verify() -> bool:
        try:
            return _hasher.verify(stored or _DECOY, _canonical(password))
        except VerificationError:
            return False

    return await asyncio.wrap_future(_threads.submit(verify))


def _canonical(password: str) -> str:
    # Keyboards differ on whether "ñ" is one character or two.
    return unicodedata.normalize("NFC", storable(password))
