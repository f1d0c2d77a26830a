"""Writes one attempt's share of a reply: its text in batches, then a request for tools or the end."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, TypeVar
from uuid import UUID

from infra.errors import Language
from infra.telemetry import metrics
from relevo.chat import journal, wording
from relevo.chat.citations import Citations
from relevo.chat.journal import Event, Pen, Reply
from relevo.chat.tables import TurnStatus
from relevo.chat.transcript import Request, Round, Said, consulted
from relevo.guard.release import Checked, Guard
from relevo.runtime import Runtime, Work
from relevo.tools.tool import Source

T = TypeVar("T")

# The first text goes out at once; after that, at most one write per interval.
FLUSH_SECONDS = 0.05


class Superseded(Exception):
    """The turn has ended, or a later attempt is writing it."""


class Withheld(Exception):
    """The guard found a fault, so the model was not heard out."""


class Writer:
    def __init__(
        self, pen: Pen, conversation_id: UUID, language: Language, rounds: Sequence[Round], kept: Said, shown: int
    ) -> None:
        """Goes on from `kept`. If clients were `shown` another number of characters, theirs are withdrawn."""
        self._pen = pen
        self._conversation_id = conversation_id
        self._language = language
        self._rounds = rounds
        # A source that was cited before it was restricted keeps its place in the numbering.
        self.sources = {source.id: source for source in kept.cited} | consulted(rounds)
        self._kept = kept
        self._shown = shown
        self._reset = False
        # For its requests, and for the end of its answer.
        self.provider: str | None = None
        self.afterword = ""
        # When the question came, for as long as its person has seen no text.
        self.unanswered_since: datetime | None = None
        self.start_over()

    def start_over(self) -> None:
        """Withdraws what this attempt has written."""
        kept = self._kept
        self.citations = Citations(self.sources, [source.id for source in kept.cited])
        self._pieces: list[str] = []
        self._length = len(kept.text)
        self._figures = list(kept.figures)
        self._reset = self._reset or self._shown != len(kept.text)
        self._unsent = [kept.text] if self._reset else []
        self._shown = 0 if self._reset else self._shown
        self._cites_sent, self._figures_sent = (0, 0) if self._reset else (len(kept.cited), len(kept.figures))
        # All that the model said, whether or not it passed the guard.
        self.heard = ""

    @property
    def text(self) -> str:
        """What this attempt has written."""
        return "".join(self._pieces)

    def write(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self._unsent.append(text)
            self._length += len(text)

    def write_checked(self, parts: Sequence[Checked]) -> None:
        for text, origin in parts:
            start = self._length
            self.write(self.citations.numbered(text))
            if origin:
                described = {"origin": origin.kind, "detail": origin.detail, "source_id": origin.source_id}
                self._figures.append({"start": start, "end": self._length, **described})

    async def stream(
        self, runtime: Runtime, guard: Guard, speak: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T:
        """Runs `speak`, sending on what the guard lets through. The caller closes the guard.

        Cancels it and raises Superseded when the turn is stopped, or Withheld at a fault.
        """
        with runtime.signals.watch(journal.stop_topic(self._pen.turn_id)) as inbox:

            def wake(_: object = None) -> None:
                if inbox.empty():
                    inbox.put_nowait(("", ""))

            def hear(piece: str) -> None:
                self.heard += piece
                self.write_checked(guard.feed(piece))
                if self._unsent or self._reset or guard.fault:
                    wake()

            speaking = asyncio.create_task(speak(hear))
            speaking.add_done_callback(wake)
            if self._reset:
                wake()
            try:
                while await inbox.get() and not speaking.done():
                    if guard.fault:
                        raise Withheld
                    async with runtime.work(atomic=False) as work:
                        _still_ours(await journal.append(work, self._pen, self._take(), self._shown))
                    await asyncio.wait([speaking], timeout=FLUSH_SECONDS)
            finally:
                speaking.cancel()
        return speaking.result()

    async def request_tools(self, work: Work, request: Request) -> None:
        if self.text.strip():
            self.write("\n\n")
        figures = self._figures[len(self._kept.figures) :]
        said = {"shown": self.text, "cited": self._cited(), "figures": figures}
        request = request.model_copy(update={**said, "provider": self.provider})
        pending = [Event("tool_call_pending", {"id": call.id, "tool": call.name}) for call in request.calls]
        events = [*self._take(), *pending]
        _still_ours(await journal.record_request(work, self._pen, events, request, self._shown))

    async def end(self, work: Work, last: Request, status: TurnStatus = TurnStatus.DONE) -> None:
        """`last` carries the final step's model and tokens."""
        self.write(self.afterword and f"\n\n{self.afterword}")
        answer = self._kept.text + self.text
        cited = self._cited()
        others = [source for id, source in self.sources.items() if id not in self.citations.cited]
        ending = wording.ending(cited, others, looked=bool(self._rounds), language=self._language)
        self._unsent.append(ending)
        requests = [*(round.request for round in self._rounds), last]
        reply = Reply(
            status,
            answer,
            ending,
            sources=[self._described(source.id) for source in (*cited, *others)],
            figures=self._figures,
            tools_used=list(dict.fromkeys(call.name for request in requests for call in request.calls)),
            model=last.model,
            direct=last.direct is not None,
            input_tokens=sum(request.input_tokens for request in requests),
            output_tokens=sum(request.output_tokens for request in requests),
        )
        _still_ours(await journal.end(work, self._pen, self._conversation_id, self._take(), reply))

    def _cited(self) -> list[Source]:
        return [self.sources[id] for id in self.citations.cited]

    def _described(self, source_id: str) -> dict[str, Any]:
        cited = self.citations.cited
        return asdict(self.sources[source_id]) | {"number": cited.index(source_id) + 1 if source_id in cited else None}

    def _take(self) -> list[Event]:
        events = [Event("reset", {})] if self._reset else []
        if content := "".join(self._unsent):
            new = [self._described(id) for id in self.citations.cited[self._cites_sent :]]
            delta = {"content": content, "sources": new, "figures": self._figures[self._figures_sent :]}
            events.append(Event("delta", {name: part for name, part in delta.items() if part}))
            self._cites_sent, self._figures_sent = len(self.citations.cited), len(self._figures)
            if self.unanswered_since:
                metrics.FIRST_TEXT.observe(max(0, (datetime.now(UTC) - self.unanswered_since).total_seconds()))
                self.unanswered_since = None
        self._reset, self._unsent, self._shown = False, [], self._shown + len(content)
        return events


def _still_ours(written: bool) -> None:
    if not written:
        raise Superseded
