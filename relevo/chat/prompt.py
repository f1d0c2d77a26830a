"""Builds a turn's messages so that they fit the model's window."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson

from infra.models.types import Message
from relevo.chat.transcript import Round
from relevo.tools.rules import fitted

# Low on purpose: figures and ids take more tokens than prose, and no provider's tokenizer is at hand.
BYTES_PER_TOKEN = 2.5
MAX_REPLY_TOKENS = 4096
_MESSAGE_OVERHEAD = 20
_LEFT_OUT = '{"cut":"This result does not fit and was left out."}'


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: str


def reply_tokens(window: int) -> int:
    return min(MAX_REPLY_TOKENS, window // 4)


def room_in(window: int) -> int:
    """Bytes for the messages and the tools' schemas."""
    return int((window - reply_tokens(window)) * BYTES_PER_TOKEN)


def weight(message: Message) -> int:
    calls = "".join(call.id + call.name + call.arguments for call in message.calls)
    return len(f"{message.content}{message.reasoning}{calls}".encode()) + _MESSAGE_OVERHEAD


def build_prompt(
    system: str, history: Sequence[Exchange], question: str, rounds: Sequence[Round], room: int
) -> list[Message]:
    """The system prompt, the question and every call with its result are always there.

    Results are cut first, saying so, to leave a quarter of the room to the history. Then the oldest
    exchanges go.
    """
    opening, asked = Message("system", system), Message("user", question)
    requests = [
        Message("assistant", r.request.text, tuple(r.request.calls), reasoning=r.request.reasoning) for r in rounds
    ]
    contents = [round.results[position].content for round in rounds for position in range(len(round.request.calls))]
    room -= sum(map(weight, [opening, asked, *requests])) + _MESSAGE_OVERHEAD * len(contents)

    pairs = [(Message("user", past.question), Message("assistant", past.answer)) for past in history]
    weights = [weight(asking) + weight(answering) for asking, answering in pairs]
    contents = _shared(contents, room - min(sum(weights), room // 4))
    room -= sum(len(content.encode()) for content in contents)

    earlier: list[Message] = []
    for pair, needed in zip(reversed(pairs), reversed(weights), strict=True):
        if (room := room - needed) < 0:
            break
        earlier[:0] = pair

    messages, results = [opening, *earlier, asked], iter(contents)
    for request in requests:
        messages += [request, *(Message("tool", next(results), call_id=call.id) for call in request.calls)]
    return messages


def _shared(contents: list[str], room: int) -> list[str]:
    """Small results stay whole, and the large ones share what is left equally."""
    kept = list(contents)
    by_size = sorted(range(len(contents)), key=lambda index: len(contents[index].encode()))
    for done, index in enumerate(by_size):
        share = room // (len(contents) - done)
        if len(contents[index].encode()) > share:
            fit = fitted(orjson.loads(contents[index]), share)
            kept[index] = _LEFT_OUT if fit is None else orjson.dumps(fit).decode()
        room -= len(kept[index].encode())
    return kept
