"""The body of a Chat Completions request, in the dialect of a profile."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from infra.models.assembly import is_object
from infra.models.profiles import Profile
from infra.models.responses import SEALED
from infra.models.text import clean
from infra.models.types import Message, ToolCall, ToolSpec

Json = dict[str, Any]


def chat_body(
    profile: Profile, model: str, messages: Sequence[Message], tools: Sequence[ToolSpec], max_tokens: int
) -> Json:
    body: Json = {
        "model": model,
        "messages": wire_messages(profile, messages),
        profile.cap: max_tokens,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if tools:
        body["tools"] = [{"type": "function", "function": vars(tool)} for tool in tools]
        for prefix, extras in profile.tool_extras.items():
            if model.startswith(prefix):
                body.update(extras)
    return body


def wire_messages(profile: Profile, messages: Sequence[Message]) -> list[Json]:
    sent: list[Json] = []
    for message in messages:
        if message.role == "system" and sent and sent[-1]["role"] == "system":
            # Many chat templates accept only one.
            sent[-1]["content"] += f"\n\n{message.content}"
        else:
            sent.append(_message(profile, message))
    return sent


def without_calls(messages: Sequence[Message]) -> list[Message]:
    """For a model with no tools: their results go before the question, in the same message."""
    spoken = [message for message in messages if message.role != "tool" and not message.calls]
    if results := [message.content for message in messages if message.role == "tool"]:
        told = "You have no tools here. This was looked up for you:"
        spoken[-1] = replace(spoken[-1], content="\n\n".join([told, *results, spoken[-1].content]))
    return spoken


def encode(body: Json) -> bytes:
    try:
        return orjson.dumps(body)
    except TypeError:
        return clean(json.dumps(body, ensure_ascii=False)).encode()


def _message(profile: Profile, message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.images:
        text = [{"type": "text", "text": message.content}] if message.content else []
        sent["content"] = [*text, *map(_image, message.images)]
    if message.calls:
        sent["tool_calls"] = [_call(call) for call in message.calls]
    if message.call_id:
        sent["tool_call_id"] = message.call_id
    # After a fallback, the reasoning may be another API's.
    reasoning = message.reasoning if message.reasoning.startswith(SEALED) == (profile.api == "responses") else ""
    wanted = profile.reasoning_required or (message.calls and reasoning)
    if message.role == "assistant" and profile.reasoning_field and wanted:
        sent[profile.reasoning_field] = reasoning
    return sent


def _call(call: ToolCall) -> Json:
    # Servers parse the history's arguments, so one bad call would fail every later request.
    arguments = call.arguments if is_object(call.arguments) else "{}"
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _image(png: bytes) -> Json:
    return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{b64encode(png).decode()}"}}
