"""OpenAI's Responses API, as a translation to and from Chat Completions."""

from collections.abc import Iterator
from typing import Any

import orjson

from infra.models.assembly import Assembly

Json = dict[str, Any]

# Starts each line of a message's reasoning that is one of this API's encrypted items, which no other API takes.
SEALED = "\x1e"
_DELTAS = {"response.output_text.delta": "content", "response.refusal.delta": "refusal"}
_CUT_BY = {"max_output_tokens": "length", "content_filter": "refusal"}


def as_responses(chat: Json) -> Json:
    """Always streamed, and never stored by the provider: reasoning travels back encrypted instead."""
    body = {
        "model": chat["model"],
        "input": [item for message in chat["messages"] for item in _items(message)],
        "max_output_tokens": chat["max_completion_tokens"],
        "stream": True,
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }
    if tools := chat.get("tools"):
        # This API is strict unless told otherwise, and would then make every optional argument required.
        body["tools"] = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
    if wanted := chat.get("response_format"):
        body["text"] = {"format": {"type": "json_schema", **wanted["json_schema"], "strict": False}}
    return body


def _items(message: Json) -> Iterator[Json]:
    content = message.get("content")
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}
        return
    yield from (orjson.loads(line[1:]) for line in message.get("reasoning", "").split("\n") if line.startswith(SEALED))
    if content:
        yield {"role": message["role"], "content": content if isinstance(content, str) else list(map(_part, content))}
    for call in message.get("tool_calls") or ():
        yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def _part(part: Json) -> Json:
    if part["type"] == "text":
        return {"type": "input_text", "text": part["text"]}
    return {"type": "input_image", "image_url": part["image_url"]["url"], "detail": "auto"}


class ResponsesAssembly(Assembly):
    def _read(self, chunk: Json) -> str:
        kind, item, response = chunk.get("type"), chunk.get("item") or {}, chunk.get("response") or {}
        if kind in ("error", "response.failed"):
            return super()._read({"error": response.get("error") or chunk})
        if kind in ("response.completed", "response.incomplete"):
            # This stream has no [DONE].
            self.done = True
            usage, why = response.get("usage") or {}, (response.get("incomplete_details") or {}).get("reason")
            counted = {"prompt_tokens": usage.get("input_tokens"), "completion_tokens": usage.get("output_tokens")}
            finish = _CUT_BY.get(why or "", "length") if kind == "response.incomplete" else "stop"
            return super()._read(
                {"model": response.get("model"), "usage": counted, "choices": [{"finish_reason": finish}]}
            )
        delta: Json = {}
        if kind in _DELTAS:
            delta = {_DELTAS[kind]: chunk["delta"]}
        elif kind == "response.output_item.done" and item["type"] == "function_call":
            delta = {"tool_calls": [{"id": item["call_id"], "index": chunk.get("output_index"), "function": item}]}
        elif kind == "response.output_item.done" and item.get("encrypted_content"):
            delta = {"reasoning": f"{SEALED}{orjson.dumps(item).decode()}\n"}
        return super()._read({"choices": [{"delta": delta}]})
