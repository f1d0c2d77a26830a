"""Counts what each caller holds open in this process, so that one of them can't take all the room."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from infra.errors import RateLimited, Unavailable

RETRY_SECONDS = 5


def busy() -> Unavailable:
    return Unavailable(
        "Relevo is very busy. Try again in a few seconds.",
        es="Relevo está muy ocupado. Inténtalo de nuevo en unos segundos.",
        retry_after=RETRY_SECONDS,
    )


class Seats:
    def __init__(self, in_all: int, each: int) -> None:
        self._free, self._each = in_all, each
        self._held: Counter[Hashable] = Counter()

    @contextmanager
    def taken(self, caller: Hashable) -> Iterator[None]:
        """Refuses at once, and never queues."""
        if self._held[caller] >= self._each:
            raise RateLimited(
                f"You have {self._each} requests open, which is the limit. Close some, or wait for them to end.",
                es=f"Tienes {self._each} peticiones abiertas, que es el límite. Cierra alguna o espera a que acaben.",
                retry_after=RETRY_SECONDS,
            )
        if not self._free:
            raise busy()
        self._free -= 1
        self._held[caller] += 1
        try:
            yield
        finally:
            self._free += 1
            self._held[caller] -= 1
            if not self._held[caller]:
                del self._held[caller]
