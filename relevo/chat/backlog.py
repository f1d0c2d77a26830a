"""Refuses a new question while too many wait, rather than accept one that would be answered hours later."""

import time
from weakref import WeakKeyDictionary

from sqlalchemy import text

from infra.seats import busy
from relevo.runtime import Runtime, Work

_RUNNING = text("SELECT count(*) FROM turns WHERE status = 'running'")
# With more room than a second's questions can fill, a process counts once a second and not once a question.
_AMPLE = 1_000
_had_room: WeakKeyDictionary[Runtime, float] = WeakKeyDictionary()


async def require_room(work: Work) -> None:
    now = time.monotonic()
    if now - _had_room.get(work.runtime, float("-inf")) < 1:
        return
    running, most = await work.db.scalar(_RUNNING), work.runtime.settings.max_running_turns
    if running >= most:
        raise busy()
    if most - running > _AMPLE:
        _had_room[work.runtime] = now
