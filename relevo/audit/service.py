"""Writes the audit log, in the transaction of the change that it tells of."""

import re
import unicodedata
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

import orjson
from sqlalchemy import ARRAY, Text, func, insert, literal

from infra.text import visible
from relevo.audit.tables import AuditEntry
from relevo.identity.actor import Actor
from relevo.runtime import Work

MAX_TEXT = 2_000
MAX_WORDS = 1_000

# Set by the HTTP server for the length of a request.
caller_address: ContextVar[str] = ContextVar("caller_address", default="")


async def record(
    work: Work, actor: Actor, action: str, target: str = "", details: Mapping[str, Any] | None = None
) -> None:
    """`action` is like `person.create`. `details` is shown to whoever reads the log, so it holds no secret."""
    await record_for(work, actor.organisation_id, actor.id, actor.email, action, target, details)


async def record_for(
    work: Work,
    organisation_id: int | None,
    person_id: int | None,
    email: str,
    action: str,
    target: str = "",
    details: Mapping[str, Any] | None = None,
) -> None:
    """For when nobody is signed in."""
    plain = orjson.loads(orjson.dumps(_cleaned(details or {}), default=str))
    told = {"email": _cleaned(email), "action": action, "target": _cleaned(target), "address": caller_address.get()}
    words = words_of(" ".join([*told.values(), orjson.dumps(plain).decode()]))
    await work.db.execute(
        insert(AuditEntry).values(
            organisation_id=organisation_id,
            person_id=person_id,
            details=plain,
            words=func.array_to_tsvector(literal(words, ARRAY(Text))),
            **told,
        )
    )


def words_of(text: str) -> list[str]:
    """What a search compares: runs of letters and digits, without case or accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))
    return list(dict.fromkeys(word[:60] for word in re.findall(r"[^\W_]+", bare)))[:MAX_WORDS]


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return visible(value)[:MAX_TEXT]
    if isinstance(value, Mapping):
        return {_cleaned(str(key)): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_cleaned(item) for item in value]
    return value
