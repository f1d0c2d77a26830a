"""Carries out the expiries that features declare."""

from datetime import datetime

from relevo.runtime import Runtime


async def expire(runtime: Runtime, name: str, now: datetime) -> int:
    """Each batch commits by itself, so an interrupted run keeps what it did."""
    total = 0
    while True:
        async with runtime.work() as work:
            removed = await runtime.catalogue.expiries[name](work, now)
        if not removed:
            return total
        total += removed
