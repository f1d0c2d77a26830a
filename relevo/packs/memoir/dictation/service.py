"""A recording becomes text for its speaker to review. Neither is stored."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from infra.errors import Language, RateLimited, RelevoError, Unavailable
from infra.models.types import Usage
from infra.speech.audio import BYTES_PER_SECOND, as_wav, samples_of, speech_in
from infra.speech.local import Whisper
from infra.text import visible
from relevo.identity.actor import Actor
from relevo.identity.tallies import add_one, wait_for
from relevo.packs.memoir.consent import address_of, has_agreed
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.providers.service import ChosenModel, Purpose, chosen_model
from relevo.runtime import Runtime, Work
from relevo.usage.metering import TURNED_AWAY, charge

MAX_SECONDS = 300
# With room for the file's header, and for a browser that stops a little late.
MAX_BYTES = (MAX_SECONDS + 5) * BYTES_PER_SECOND
MAX_AN_HOUR = 120
# In one server process, which holds each in memory until its turn.
MAX_AT_ONCE = 8
# What is counted when a provider bills by time and reports no tokens.
TOKENS_PER_SECOND = 10
UPLOAD_SECONDS = 300


@dataclass(frozen=True)
class Terms:
    max_seconds: int
    # Where the recording will go, or None if it stays on this server.
    provider: str | None


class Dictation:
    """One for each server process."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._whisper = Whisper(runtime.settings.speech_model)
        self._speakers: set[int] = set()

    async def begin(self, actor: Actor) -> Terms:
        """For when recording starts, so that nobody speaks for minutes and is refused afterwards."""
        async with self._runtime.work(atomic=False) as work:
            model = await _admit(work, actor)
        if model is None:
            await self._whisper.expect(within=MAX_SECONDS + 30)
        return Terms(MAX_SECONDS, address_of(model.endpoint.url) if model else None)

    async def transcribe(self, actor: Actor, read: Callable[[], Awaitable[bytes]], language: Language) -> str:
        """`read` gives the WAV file, and is called only within the limits. The text is empty if nobody spoke."""
        if actor.id in self._speakers or len(self._speakers) >= MAX_AT_ONCE:
            raise RateLimited(
                "Another recording is being transcribed. Try again in a moment.",
                es="Se está transcribiendo otra grabación. Inténtalo de nuevo en un momento.",
                retry_after=5,
            )
        self._speakers.add(actor.id)
        try:
            async with self._runtime.work() as work:
                model = await _admit(work, actor)
                await add_one(work, _tally(actor), timedelta(hours=1))
            pieces = await asyncio.to_thread(speech_in, samples_of(await _in_time(read)))
            if not pieces:
                return ""
            if model:
                # Its failure is reported to the administrators, and the person still gets their words.
                with suppress(RelevoError):
                    return visible(await self._ask(actor, model, b"".join(pieces), language)).strip()
            return visible(await self._whisper.transcribe(pieces, language)).strip()
        finally:
            self._speakers.discard(actor.id)

    async def aclose(self) -> None:
        await self._whisper.close()

    async def _ask(self, actor: Actor, model: ChosenModel, speech: bytes, language: Language) -> str:
        usage = TURNED_AWAY
        try:
            text, reported = await self._runtime.models.transcribe(model.endpoint, as_wav(speech), language)
            usage = reported or Usage(len(speech) * TOKENS_PER_SECOND // BYTES_PER_SECOND, 0)
            return text
        finally:
            await charge(self._runtime, actor, model, "dictation", usage)


async def _admit(work: Work, actor: Actor) -> ChosenModel | None:
    """The provider's model, if there is one that this person's voice may go to."""
    actor.require(MEMOIR_USE)
    if seconds := await wait_for(work, _tally(actor), MAX_AN_HOUR):
        raise RateLimited(
            f"You can dictate {MAX_AN_HOUR} recordings an hour. Try again later.",
            es=f"Puedes dictar {MAX_AN_HOUR} grabaciones por hora. Inténtalo más tarde.",
            retry_after=seconds,
        )
    model = await chosen_model(work, actor, Purpose.TRANSCRIPTION)
    return model if model and not model.capped and await has_agreed(work, actor, model.endpoint.url) else None


async def _in_time(read: Callable[[], Awaitable[bytes]]) -> bytes:
    """An upload that has stalled would keep its place for ever."""
    try:
        return await asyncio.wait_for(read(), UPLOAD_SECONDS)
    except TimeoutError:
        raise Unavailable(
            "The recording took too long to arrive. Try again.",
            es="La grabación tardó demasiado en llegar. Inténtalo de nuevo.",
        ) from None


def _tally(actor: Actor) -> str:
    return f"dictation {actor.id}"
