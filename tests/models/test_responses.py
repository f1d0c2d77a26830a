"""The events here follow the openai library's types for the Responses API."""

from dataclasses import replace

import pytest
from openai.types.responses import ResponseCreateParams
from pydantic import BaseModel

from infra.errors import Unavailable
from infra.models.profiles import profile_of
from infra.models.types import Endpoint, Message, ToolCall, ToolSpec, Usage
from tests.support.scripted_model import raw, say

THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "gAAAA"}
SEARCH = ToolSpec("search", "Searches.", {"type": "object", "properties": {"query": {"type": "string"}}})
ASKED = [Message("system", "Be brief."), Message("user", "¿Días?")]


def text(delta):
    return {"type": "response.output_text.delta", "delta": delta}


def item(index, done):
    return {"type": "response.output_item.done", "output_index": index, "item": done}


def called(index):
    return item(
        index, {"type": "function_call", "call_id": f"c{index}", "name": "search", "arguments": '{"query":"x"}'}
    )


def ended(kind="completed", **more):
    return {"type": f"response.{kind}", "response": {"usage": {"input_tokens": 7, "output_tokens": 3}, **more}}


def stream(*events):
    return raw({"type": "response.created", "response": {}}, *events, done=False)


@pytest.fixture
def chat(models, endpoint):
    def chat(messages, profile="openai-responses", **options):
        return models.chat(replace(endpoint, profile=profile), messages, on_text=lambda _: None, **options)

    return chat


async def test_calls_and_encrypted_reasoning_go_back_and_only_to_this_api(chat, provider):
    provider.script(stream(item(0, THOUGHT), called(1), called(2), ended()), stream(text("Son "), text("23."), ended()))
    first = await chat(ASKED, tools=[SEARCH])
    assert first.calls == (ToolCall("c1", "search", '{"query":"x"}'), ToolCall("c2", "search", '{"query":"x"}'))
    results = [Message("tool", "{}", call_id=call.id) for call in first.calls]
    history = [*ASKED, Message("assistant", "", first.calls, reasoning=first.reasoning), *results]
    second = await chat(history, tools=[SEARCH])
    assert (second.text, second.finish, second.usage) == ("Son 23.", "stop", Usage(7, 3))

    sent = provider.requests[1]
    assert sent.keys() <= ResponseCreateParams.__args__[1].__annotations__.keys()
    assert (sent["store"], sent["tools"][0]["name"], sent["tools"][0]["strict"]) == (False, "search", False)
    kinds = [part.get("type") or part["role"] for part in sent["input"]]
    assert kinds == ["system", "user", "reasoning", *["function_call"] * 2, *["function_call_output"] * 2]
    assert sent["input"][2] == THOUGHT

    provider.script(say("Vale."))
    await chat(history, "deepseek")
    assert "gAAAA" not in str(provider.requests[2])


@pytest.mark.parametrize(
    ("events", "finish"),
    [
        ([text("Son"), ended("incomplete", incomplete_details={"reason": "max_output_tokens"})], "length"),
        ([{"type": "response.refusal.delta", "delta": "No."}, ended()], "refusal"),
    ],
)
async def test_how_a_reply_ended(chat, provider, events, finish):
    provider.script(stream(*events))
    assert (await chat(ASKED)).finish == finish


@pytest.mark.parametrize("last", [text(" 2"), ended("failed", error={"code": "server_error"}), {"type": "error"}])
async def test_a_stream_that_fails_or_just_stops_is_worth_retrying(chat, provider, last):
    provider.script(stream(text("Son"), last))
    with pytest.raises(Unavailable):
        await chat(ASKED)


async def test_a_structured_answer_about_an_image(models, endpoint, provider):
    class Page(BaseModel):
        days: int

    provider.script(stream(text('{"days": "many"}'), ended()), stream(text('{"days": 23}'), ended()))
    asked = [Message("user", "Read it", images=(b"png",))]
    assert await models.extract(replace(endpoint, profile="openai-responses"), Page, asked) == (
        Page(days=23),
        Usage(14, 6),
    )
    assert provider.requests[0]["text"]["format"]["schema"]["required"] == ["days"]
    assert [part["type"] for part in provider.requests[0]["input"][1]["content"]] == ["input_text", "input_image"]


def test_a_model_that_needs_this_api_gets_it_unasked():
    apis = [profile_of(Endpoint("https://api.openai.com/v1", name)).api for name in ("gpt-5.6", "gpt-6-astra")]
    assert apis == ["chat", "responses"]
