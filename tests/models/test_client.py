import asyncio
import socket
import traceback
from dataclasses import replace
from datetime import UTC, datetime

import psutil
import pytest

from infra.errors import Forbidden, Invalid, Unavailable
from infra.models.connection import MAX_REPLY_BYTES
from infra.models.failures import seconds_to_wait
from infra.models.types import (
    Completion,
    Message,
    ModelRefused,
    ToolCall,
    ToolSpec,
    ToolsUnsupported,
    Usage,
    WindowExceeded,
)
from infra.outbound import Leave
from tests.support.scripted_model import (
    DONE,
    Gate,
    Plain,
    ScriptedModel,
    calls,
    chunk,
    cut,
    fail,
    hang_up,
    raw,
    refuse,
    say,
)

QUESTION = Message("user", "private words")
SEARCH = ToolSpec("search", "Finds passages", {"type": "object"})


@pytest.fixture
def ask(models, endpoint):
    def ask(*messages, on_text=len, tools=(), **changes):
        changed = replace(endpoint, **changes)
        return models.chat(changed, messages or [QUESTION], tools=tools, max_tokens=99, on_text=on_text)

    return ask


async def test_text_arrives_before_the_reply_ends(provider, ask):
    gate, shown = Gate(), asyncio.Queue()
    provider.script(say("Hola", gate, " Ana", reasoning="greet"))
    reply = asyncio.create_task(ask(on_text=shown.put_nowait))
    assert await shown.get() == "Hola"
    gate.open()
    assert await reply == Completion("Hola Ana", (), "greet", "", "stop", Usage(10, 5), "scripted")
    assert provider.headers[0]["authorization"] == "Bearer sk-secret"
    assert "tools" not in provider.requests[0]


@pytest.mark.parametrize("before", [(), ("Hola",)])
async def test_cancelling_hangs_up(provider, ask, before):
    provider.script(say(*before, gate := Gate()))
    reply = asyncio.create_task(ask())
    await gate.reached()
    reply.cancel()
    await gate.abandoned()
    with pytest.raises(asyncio.CancelledError):
        await reply


async def test_an_error_in_the_listener_comes_out_unchanged_and_hangs_up(provider, ask):
    def listener(_):
        raise ValueError("mine")

    provider.script(say("Hola", gate := Gate()))
    with pytest.raises(ValueError, match="mine"):
        await ask(on_text=listener)
    await gate.abandoned()


async def test_many_streams_are_open_at_once(provider, ask):
    gates = [Gate() for _ in range(110)]
    provider.script(*(say(gate, "ok") for gate in gates))
    replies = asyncio.gather(*(ask() for _ in gates))
    for gate in gates:
        await gate.reached()
    for gate in gates:
        gate.open()
    assert {reply.text for reply in await replies} == {"ok"}


async def test_one_connection_serves_consecutive_calls(provider, ask):
    def sockets():
        return {c.laddr for c in psutil.Process().net_connections() if c.raddr and c.raddr.port == provider.port}

    provider.script(say("a"), say("b"))
    await ask()
    first = sockets()
    await ask()
    assert len(first) == 1
    assert sockets() == first


async def test_a_kept_connection_that_the_server_closes_is_replaced(provider, ask):
    provider.script(say("a"), hang_up(), say("b"))
    assert [(await ask()).text, (await ask()).text] == ["a", "b"]


@pytest.mark.parametrize(
    ("profile", "cap", "echo"),
    [
        ("openai", "max_completion_tokens", {}),
        ("deepseek", "max_tokens", {"reasoning_content": "plan"}),
        ("anthropic", "max_tokens", {}),
        ("workers-ai", "max_tokens", {}),
        ("ollama", "max_tokens", {"reasoning": "plan"}),
        ("vllm", "max_tokens", {"reasoning": "plan"}),
        ("llama.cpp", "max_tokens", {"reasoning_content": "plan"}),
        (None, "max_tokens", {}),
    ],
)
async def test_a_round_of_tools_in_each_dialect(provider, ask, profile, cap, echo):
    provider.script(calls(("search", {"q": "a"}), ("search", '{"broken'), reasoning="plan"), say("Done"))
    first = await ask(tools=[SEARCH], profile=profile)
    results = [Message("tool", "found", call_id=call.id) for call in first.calls]
    asked = Message("assistant", first.text, first.calls, reasoning=first.reasoning)
    await ask(QUESTION, asked, *results, tools=[SEARCH], profile=profile)

    body = provider.requests[1]
    assert {name: value for name, value in body.items() if name.startswith("max_")} == {cap: 99}
    assert body["tools"][0]["function"]["parameters"] == SEARCH.parameters
    _, assistant, *answered = body["messages"]
    assert {name: value for name, value in assistant.items() if name.startswith("reasoning")} == echo
    assert [call["function"]["arguments"] for call in assistant["tool_calls"]] == ['{"q":"a"}', "{}"]
    assert [call["id"] for call in assistant["tool_calls"]] == [one["tool_call_id"] for one in answered]


async def test_deepseek_gets_the_reasoning_field_even_when_another_model_made_the_call(provider, ask):
    provider.script(say("ok"))
    await ask(QUESTION, Message("assistant", "", (ToolCall("a", "search", "{}"),)), profile="deepseek")
    assert provider.requests[0]["messages"][1]["reasoning_content"] == ""


@pytest.mark.parametrize(("name", "effort"), [("gpt-5.6-mini", "none"), ("gpt-4.1", None)])
async def test_reasoning_is_switched_off_only_where_tools_need_it(provider, ask, name, effort):
    provider.script(say("ok"))
    await ask(tools=[SEARCH], profile="openai", model=name)
    assert provider.requests[0].get("reasoning_effort") == effort


async def test_images_system_messages_and_broken_characters(provider, ask):
    provider.script(say("ok"))
    await ask(Message("system", "a"), Message("system", "b"), Message("user", "\ud800?", images=(b"png",)))
    system, user = provider.requests[0]["messages"]
    assert system == {"role": "system", "content": "a\n\nb"}
    assert user["content"] == [
        {"type": "text", "text": "\ufffd?"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
    ]


async def test_a_refusal_is_not_an_empty_reply(provider, ask):
    provider.script(refuse("No."))
    reply = await ask()
    assert (reply.finish, reply.refusal, reply.text) == ("refusal", "No.", "")


async def test_servers_that_do_not_stream_or_do_not_hang_up(provider, ask):
    provider.script(
        Plain(200, {"choices": [{"message": {"content": "whole"}}]}), raw(chunk(content="open"), DONE, Gate())
    )
    assert [(await ask()).text, (await ask()).text] == ["whole", "open"]


ECHO = " sk-secret private words"


@pytest.mark.parametrize(
    ("step", "kind", "words"),
    [
        *[(fail(status, ECHO), Unavailable, str(status)) for status in (408, 409, 429, 500, 503, 529)],
        (hang_up(), Unavailable, "could not be reached"),
        (cut("Llevas 31"), Unavailable, "broke off"),
        (raw({"error": {"message": ECHO}}), Unavailable, "broke off"),
        (fail(401, ECHO), ModelRefused, "key"),
        (fail(402, ECHO), ModelRefused, "quota"),
        (fail(429, ECHO, code="insufficient_quota"), ModelRefused, "quota"),
        (Plain(429, {"errors": [{"code": 3036}]}), ModelRefused, "quota"),
        (Plain(429, {"errors": [{"code": 3040}]}), Unavailable, "busy"),
        (fail(404, "model 'x' not found" + ECHO), ModelRefused, "no model of that name"),
        (fail(400, "x does not support tools"), ToolsUnsupported, "can't call tools"),
        (fail(400, "Unsupported parameter: 'max_tokens'" + ECHO), ModelRefused, "HTTP 400, max_tokens"),
        (fail(400, ECHO, code="context_length_exceeded"), WindowExceeded, "too long"),
        (fail(400, "prompt is too long: 9 tokens > 8 maximum"), WindowExceeded, "too long"),
        (Plain(404, b"Not Found"), ModelRefused, "/v1"),
        (Plain(200, b"<html>Sign in</html>"), ModelRefused, "/v1"),
        (Plain(307, b"", {"Location": "/v1/chat/completions"}), ModelRefused, "redirects"),
    ],
)
async def test_a_failure_is_named_sent_once_and_leaks_nothing(provider, ask, step, kind, words):
    provider.script(step)
    with pytest.raises(kind, match=words) as raised:
        await ask()
    error = raised.value
    assert type(error) is kind
    assert error.es != str(error)
    assert len(provider.requests) == 1
    told = "".join(traceback.format_exception(error)) + error.es
    assert "sk-secret" not in told
    assert "private words" not in told


async def test_retry_after_is_passed_on(provider, ask):
    provider.script(fail(429, "slow down", retry_after=7))
    with pytest.raises(Unavailable) as raised:
        await ask()
    assert raised.value.retry_after == 7


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("Fri, 01 Jan 2027 00:00:30 GMT", 30), ("-1", 0), ("1e9", 3600), ("nan", None), ("soon", None)],
)
def test_spellings_of_retry_after(header, seconds):
    assert seconds_to_wait(header, datetime(2027, 1, 1, tzinfo=UTC)) == seconds


async def test_a_stall_is_given_up(provider, ask):
    provider.script(say("Hola", Gate()))
    with pytest.raises(Unavailable, match="sent nothing"):
        await ask(timeout=0.05)


async def test_a_server_that_has_stopped(ask):
    with ScriptedModel() as gone:
        url = gone.url
    with pytest.raises(Unavailable, match="could not be reached"):
        await ask(url=url)


@pytest.mark.parametrize("reply", [raw, lambda body: Plain(500, body)])
async def test_a_huge_reply_is_refused(provider, ask, reply):
    provider.script(reply(b"x" * (MAX_REPLY_BYTES + 1)))
    with pytest.raises(ModelRefused, match="larger"):
        await ask()


async def test_openai_variables_change_nothing(provider, ask, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/elsewhere")
    provider.script(say("ok"))
    assert (await ask(key=None)).text == "ok"
    assert "authorization" not in provider.headers[0]
    assert "ambient" not in str(provider.headers[0])


@pytest.mark.parametrize("typed", ["{}/", " {} ", "{}/chat/completions", "{}?api-version=1"])
async def test_addresses_and_keys_as_people_paste_them(provider, ask, typed):
    provider.script(say("ok"))
    assert (await ask(url=typed.format(provider.url), key="sk-secret\n")).text == "ok"


async def test_a_login_in_the_address_is_basic_authentication(provider, ask):
    provider.script(say("ok"))
    await ask(url=provider.url.replace("//", "//ana:p%40ss@"), key=None)
    assert provider.headers[0]["authorization"] == "Basic YW5hOnBAc3M="


@pytest.mark.parametrize("change", [{"url": "localhost/v1"}, {"profile": "nobody"}, {"key": "a\nb"}])
async def test_a_malformed_endpoint(ask, change):
    with pytest.raises(Invalid):
        await ask(**change)


async def test_a_leave_decides_and_lends_no_connection_to_another(provider, ask):
    url = provider.url.replace("127.0.0.1", "localhost")
    provider.script(say("ok"))
    assert (await ask(url=url, leave=Leave(hosts=("localhost",)))).text == "ok"
    for address in (url, provider.url):
        with pytest.raises(Forbidden, match="private"):
            await ask(url=address, leave=Leave())
    assert len(provider.requests) == 1


async def test_only_the_operators_address_goes_through_a_proxy(provider, ask, monkeypatch):
    async def look_up(*_, **__):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", look_up)
    monkeypatch.setenv("http_proxy", provider.url.removesuffix("/v1"))
    provider.script(say("proxied"))
    with ScriptedModel() as behind:
        behind.script(say("direct"))
        url = f"http://model.test:{behind.port}/v1"
        assert (await ask(url=url)).text == "proxied"
        assert (await ask(url=url, leave=Leave(private=True))).text == "direct"


async def test_listing_models(models, endpoint):
    assert await models.list_models(endpoint) == ["scripted"]
    with pytest.raises(ModelRefused, match="/v1"):
        await models.list_models(replace(endpoint, url=endpoint.url.removesuffix("/v1")))
