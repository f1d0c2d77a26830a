"""Puts a provider's reply together from its bytes. No I/O, and no assumption about where reads break."""

import json
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import orjson

from infra.models import failures
from infra.models.text import VisibleText, clean, clean_json
from infra.models.types import Completion, Finish, ToolCall, Usage

MAX_CALLS = 128
_FINISHES: dict[str, Finish] = {
    "length": "length",
    "max_tokens": "length",
    "model_length": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
}
_BREAKDOWNS = ("error", "abort", "insufficient_system_resource")
# What reading JSON of the wrong shape raises.
_MALFORMED = (ValueError, TypeError, AttributeError, LookupError, RecursionError)


class Assembly:
    """`taken` holds the conversation's earlier call ids, because some servers restart their numbering."""

    def __init__(self, model: str, on_text: Callable[[str], None], taken: Iterable[str] = ()) -> None:
        self.done = False
        self._model = model
        self._on_text = on_text
        self._line: list[bytes] = []
        self._text = VisibleText()
        self._calls = _Calls(taken)
        self._reasoning: list[str] = []
        self._refusal: list[str] = []
        self._finish: Finish | None = None
        self._usage: Usage | None = None

    def feed(self, data: bytes) -> bool:
        """Takes the next bytes of an event stream. False if they ended no event, as with a keep-alive."""
        *lines, rest = data.split(b"\n")
        if lines and self._line:
            lines[0] = b"".join([*self._line, lines[0]])
            self._line.clear()
        if rest:
            self._line.append(rest)
        progressed = False
        for line in lines:
            if line.startswith(b"data:") and not self.done:
                payload = line[5:].strip()
                if payload == b"[DONE]":
                    self.done = True
                elif payload:
                    self._take(payload)
                    progressed = True
            elif line.startswith(b"error:"):
                raise failures.from_stream(line)
        return progressed

    def feed_whole(self, body: bytes) -> None:
        """Takes a reply that was not streamed."""
        try:
            reply = _parse(body)
            text = self._read(reply)
        except _MALFORMED:
            raise failures.not_a_model() from None
        if not reply.get("choices"):
            raise failures.not_a_model()
        self._emit(text)
        self.done = True

    def result(self) -> Completion:
        """Raises Unavailable if the reply never said that it was over."""
        self.feed(b"\n")
        if not (self.done or self._finish):
            raise failures.interrupted()
        self._emit(self._text.end(cut_short=self._finish == "length"))
        refusal = clean("".join(self._refusal))
        return Completion(
            text="".join(self._text.shown),
            calls=self._calls.result(),
            reasoning=clean("".join(self._reasoning + self._text.thoughts)),
            refusal=refusal,
            finish="refusal" if refusal else self._finish or "stop",
            usage=self._usage,
            model=clean(self._model)[:200],
        )

    def _take(self, payload: bytes) -> None:
        try:
            text = self._read(_parse(payload))
        except _MALFORMED:
            # Skipping the event would silently drop words from the answer.
            raise failures.interrupted() from None
        self._emit(text)

    def _emit(self, text: str) -> None:
        if text:
            self._on_text(text)

    def _read(self, chunk: dict[str, Any]) -> str:
        if chunk.get("error") or chunk.get("object") == "error":
            raise failures.from_stream(chunk)
        if model := chunk.get("model"):
            self._model = str(model)
        if usage := chunk.get("usage"):
            self._usage = _usage(usage) or self._usage
        if not (choices := chunk.get("choices")):
            return ""
        choice = choices[0]
        if reason := choice.get("finish_reason"):
            if reason in _BREAKDOWNS:
                raise failures.interrupted()
            self._finish = _FINISHES.get(reason, "stop")
        delta = choice.get("delta") or choice.get("message") or {}
        if thought := delta.get("reasoning_content") or delta.get("reasoning"):
            self._reasoning.append(_as_text(thought))
        if refusal := delta.get("refusal"):
            self._refusal.append(_as_text(refusal))
        for fragment in delta.get("tool_calls") or ():
            self._calls.add(fragment)
        content = delta.get("content")
        return "" if content is None else self._text.add(_as_text(content))


@dataclass
class _Draft:
    id: str
    index: int | None
    name: str = ""
    parts: list[str] = field(default_factory=list)

    def is_whole(self) -> bool:
        return bool(self.parts) and self.parts[-1].rstrip().endswith("}") and is_object("".join(self.parts))


class _Calls:
    """Joins fragments of tool calls. Any of index, id and name may be missing or repeated."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._drafts: list[_Draft] = []

    def add(self, fragment: dict[str, Any]) -> None:
        function = fragment.get("function") or {}
        given, index = str(fragment.get("id") or ""), fragment.get("index")
        name, arguments = str(function.get("name") or ""), function.get("arguments") or ""
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False)
        draft = self._continued(given, index, name)
        if draft and arguments.lstrip().startswith("{") and draft.is_whole():
            if draft.parts == ["{}"] and not name:
                # A placeholder that some servers send ahead of the real arguments.
                draft.parts.clear()
            else:
                name, draft = name or draft.name, None
        if draft is None:
            if len(self._drafts) == MAX_CALLS:
                raise failures.too_large()
            self._drafts.append(draft := _Draft(given, index))
        draft.id, draft.name = draft.id or given, draft.name or name
        if arguments:
            draft.parts.append(arguments)

    def _continued(self, given: str, index: int | None, name: str) -> _Draft | None:
        for draft in reversed(self._drafts):
            same_place = index is None or draft.index in (None, index)
            if same_place and (not given or draft.id in ("", given)):
                return None if name and draft.name not in ("", name) else draft
        # A nameless fragment can't start a call of its own, whatever index it claims.
        return self._drafts[-1] if self._drafts and not name and not given else None

    def result(self) -> tuple[ToolCall, ...]:
        calls, taken = [], {"", *self._taken}
        for draft in self._drafts:
            if name := clean(draft.name):
                unique = clean(draft.id)
                if unique in taken:
                    unique = f"call_{secrets.token_hex(12)}"
                taken.add(unique)
                calls.append(ToolCall(unique, name, clean_json("".join(draft.parts)).strip() or "{}"))
        return tuple(calls)


def is_object(text: str) -> bool:
    try:
        return isinstance(orjson.loads(text), dict)
    except ValueError:
        return False


def _parse(payload: bytes) -> Any:
    try:
        return orjson.loads(payload)
    except ValueError:
        # orjson refuses half a character, which a server may send when a token ends inside one.
        return json.loads(payload.decode(errors="replace"))


def _as_text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    # Workers AI sends a token of digits as a number, and a structured answer as an object.
    return json.dumps(content, ensure_ascii=False)


def _usage(usage: dict[str, Any]) -> Usage | None:
    match usage:
        case {"prompt_tokens": int(read), "completion_tokens": int(written)}:
            plausible = 0 <= read < 2**31 and 0 <= written < 2**31 and read + written
            return Usage(read, written) if plausible else None
    return None
