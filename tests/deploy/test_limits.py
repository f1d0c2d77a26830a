"""Limits and headers, asked of every route that the application has."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, suppress

import pytest
import websockets
from fastapi.routing import iter_route_contexts
from hypothesis import given
from hypothesis import strategies as st

from api.http import limits
from api.http.app import make_app
from api.http.limits import MAX_BODY_BYTES, MAX_HEAD_BYTES, MAX_NESTING, BodyLimit, plain_json
from infra.errors import Invalid, TooLarge

AS_JSON = {"content-type": "application/json"}


def nested(depth):
    return b"[" * depth + b"]" * depth


@asynccontextmanager
async def connection(api):
    reader, writer = await asyncio.open_connection("127.0.0.1", api.http.base_url.port)
    try:
        yield reader, writer
    finally:
        writer.close()


async def head_of_answer(api, method, path, header, body=b""):
    """Never ends the request, so an answer shows that the server did not wait for the rest."""
    async with connection(api) as (reader, writer), asyncio.timeout(30):
        writer.write(f"{method} {path} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {api.token}\r\n".encode())
        writer.write(f"{header}\r\n\r\n".encode() + body)
        return (await reader.readuntil(b"\r\n\r\n")).decode().lower()


def chunk(content):
    return b"%x\r\n%b\r\n" % (len(content), content)


@pytest.mark.parametrize("overrides", [{"max_file_mb": 1}])
async def test_every_route_refuses_a_large_body_unread_and_sets_the_headers(api, runtime):
    app = make_app(runtime)
    larger = next(each.kwargs["larger"] for each in app.user_middleware if each.cls is BodyLimit)
    routes = {
        (method, re.sub(r"\{.*?\}", "1", route.path))
        for route in iter_route_contexts(app.routes)
        for method in getattr(route, "methods", None) or ()
    }
    assert {("POST", "/mcp"), ("POST", "/graphql"), ("GET", "/health")} < routes
    assert set(larger) <= {path for _, path in routes}
    for method, path in sorted(routes):
        over = larger.get(path, MAX_BODY_BYTES) + 1
        heads = [await head_of_answer(api, method, path, f"content-length: {over}")]
        if path not in larger:
            heads.append(await head_of_answer(api, method, path, "transfer-encoding: chunked", chunk(b" " * over)))
        assert all(head.startswith("http/1.1 413") for head in heads), (method, path)
        if path != "/auth/sessions/revoke":
            heads.append(await head_of_answer(api, method, path, "content-length: 0"))
        for head in heads:
            assert head.count("content-security-policy: default-src 'none'") == 1, (method, path)
            assert "x-content-type-options: nosniff" in head
            assert "strict-transport-security" not in head

    form = b'--b\r\ncontent-disposition: form-data; name="original"; filename="a.pdf"\r\n\r\n'
    upload = chunk(form + b" " * larger["/docs/conversions"])
    chunked = "content-type: multipart/form-data; boundary=b\r\ntransfer-encoding: chunked"
    assert (await head_of_answer(api, "POST", "/docs/conversions", chunked, upload)).startswith("http/1.1 413")


async def test_headers_nesting_silence_and_websocket_messages_are_bounded(api, monkeypatch):
    assert (await api.get("/health/live", {"cookie": "a" * (MAX_HEAD_BYTES - 2000)})).status_code == 200
    assert "cookies" in (await api.get("/health/live", {"cookie": "a" * MAX_HEAD_BYTES})).json()["message"]
    async with connection(api) as (reader, writer), asyncio.timeout(30):
        writer.write(b"GET / HTTP/1.1\r\ncookie: " + b"a" * 3 * MAX_HEAD_BYTES)
        with suppress(ConnectionResetError):
            assert (await reader.read()).endswith(b"The headers are too long.")

    for path, key in [("/graphql", "message"), ("/mcp", "message"), ("/oauth/register", "error_description")]:
        response = await api.post(path, headers=AS_JSON, content=nested(100_000))
        assert (response.status_code, "nested" in response.json()[key]) == (413, True)

    for message in (" " * (MAX_BODY_BYTES + 1), nested(100_000).decode()):
        address = f"{api.url.replace('http', 'ws')}/graphql"
        async with websockets.connect(address, subprotocols=["graphql-transport-ws"]) as socket:
            await socket.send(message)
            await socket.wait_closed()
            assert socket.close_code == 1009

    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.05)
    monkeypatch.setattr("api.http.connection.SILENCE_SECONDS", 0.5)
    assert (await head_of_answer(api, "POST", "/graphql", "content-length: 9", b"{")).startswith("http/1.1 400")
    async with connection(api) as (reader, writer), asyncio.timeout(30):
        writer.write(b"GET / HT")
        assert await reader.read() == b""


@pytest.mark.parametrize(
    ("overrides", "believed"), [({"trusted_proxies": "127.0.0.1"}, True), ({"trusted_proxies": "192.0.2.0/24"}, False)]
)
async def test_only_a_named_proxy_sets_the_address_and_the_scheme(api, believed, monkeypatch):
    forwarded = {"x-forwarded-for": "198.51.100.1, 203.0.113.7", "x-forwarded-proto": "https"}
    response = await api.post("/auth/login", {"email": "admin@example.com", "password": "wrong"}, forwarded)
    assert ("strict-transport-security" in response.headers) == believed
    last = (await api.graphql("{ auditLog(first: 1) { nodes { address } } }"))["auditLog"]["nodes"][0]
    assert last["address"] == ("203.0.113.7" if believed else "127.0.0.1")

    monkeypatch.setattr("api.http.health.check_services", None)
    crashed = await api.get("/health")
    assert (crashed.status_code, crashed.headers["x-frame-options"]) == (500, "DENY")


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (b'\xef\xbb\xbf{"a": "\xc3\xb1"}', {"a": "ñ"}),
        ('{"a": "ñ"}'.encode("utf-16"), {"a": "ñ"}),
        (rb'["cut \ud83d", "whole \ud83d\ude00"]', ["cut ", "whole 😀"]),
        (nested(MAX_NESTING), json.loads(nested(MAX_NESTING))),
    ],
)
def test_json_as_clients_send_it(sent, read):
    assert json.loads(plain_json(sent).decode()) == read


@pytest.mark.parametrize("sent", [nested(MAX_NESTING + 1), b"[NaN]", b"[1e999]", b"[" + b"9" * 5000 + b"]"])
def test_json_that_nothing_could_store_is_refused(sent):
    with pytest.raises((Invalid, TooLarge)):
        plain_json(sent)


@given(st.lists(st.sampled_from([*(bytes([b]) for b in b'[]{}",:1e \0\xff'), b'"a"', rb"\ud800", b"NaN"])))
def test_any_body_is_refused_or_left_without_surrogates(parts):
    with suppress(Invalid, json.JSONDecodeError, UnicodeDecodeError):
        assert json.dumps(json.loads(plain_json(b"".join(parts))), ensure_ascii=False, allow_nan=False).encode()
