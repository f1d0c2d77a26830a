"""The link to an export, which is all that a download needs.

A file is stored under the SHA-256 of its whole link, secret included. So a link with another expiry, size or name leads
nowhere, the store's listing gives no link away, and a change of the installation's keys ends none early.
"""

import hashlib
import re
import secrets
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from infra.errors import NotFound

LIFE = timedelta(days=7)
PREFIX = "exports/"
_TOKEN = re.compile(r"([0-9a-f]{1,9})-([0-9a-f]{1,9})-[0-9a-f]{32}")


@dataclass(frozen=True)
class Link:
    token: str
    file_name: str
    size: int
    expires_at: datetime

    @property
    def path(self) -> str:
        return f"/exports/{self.token}/{self.file_name}"

    def key(self, part: int) -> str:
        return f"{PREFIX}{hashlib.sha256(self.path.encode()).hexdigest()}/{part}"


def make_link(name: str, size: int, now: datetime) -> Link:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", plain)[:60].strip("-") or "relevo"
    return read_link(f"{int((now + LIFE).timestamp()):x}-{size:x}-{secrets.token_hex(16)}", f"{stem}.xlsx", now)


def read_link(token: str, file_name: str, now: datetime) -> Link:
    found = _TOKEN.fullmatch(token)
    if not found or not file_name.isascii() or int(found[1], 16) <= now.timestamp():
        raise gone()
    return Link(token, file_name, int(found[2], 16), datetime.fromtimestamp(int(found[1], 16), UTC))


def gone() -> NotFound:
    return NotFound(
        "This link has expired or is incomplete. Links last 7 days: ask for the result again.",
        es="Este enlace ha caducado o está incompleto. Los enlaces duran 7 días: vuelve a pedir el resultado.",
    )
