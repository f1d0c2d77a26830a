"""Addresses are judged by pure functions. The only connections are to servers that a test starts."""

import asyncio
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.errors import Forbidden, Invalid
from infra.outbound import Leave, admit, check_address, check_path, check_url, http_session, plain_address
from infra.settings import Settings
from infra.stack.home import Home
from tests.support.scripted_model import Plain, ScriptedModel

NONE, OPERATOR = Leave(), Leave(private=True)
EVERYTHING = Leave(hosts=("0.0.0.0/0", "::/0", "server.test", "localhost"), folders=("/",), private=True)


def admitted(leave, address):
    try:
        admit(leave, "server.test", plain_address(address))
    except Forbidden:
        return False
    return True


@pytest.fixture
def installation(tmp_path):
    return Settings(
        home=tmp_path / "state" / "home",
        cache=tmp_path / "cache",
        database_url="postgresql+psycopg://relevo:secret@127.0.0.1:15432/relevo",
        temporal_url="localhost:17233",
        opensearch_url="http://admin:secret@127.0.0.1:19200",
        s3_url="http://127.0.0.1:18333",
    )


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_a_public_address_needs_no_leave(address):
    assert admitted(NONE, address)


@pytest.mark.parametrize(
    "address",
    ["127.0.0.2", "::1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "fd00::1", "fec0::1"],
)
def test_a_private_address_needs_leave(address):
    assert not admitted(NONE, address)
    assert not admitted(Leave(hosts=("other.test", "test", "10.9.0.0/16")), address)
    for leave in (OPERATOR, Leave(hosts=("Server.Test.",)), Leave(hosts=(address,))):
        assert admitted(leave, address)


def test_a_range_covers_its_addresses():
    assert admitted(Leave(hosts=("10.9.0.0/16",)), "10.9.8.7")


@pytest.mark.parametrize("address", ["169.254.1.1", "::ffff:169.254.1.1", "fe80::1%eth0", "0.0.0.0", "::", "ff02::1"])
def test_no_leave_covers_a_reserved_address(address):
    assert not admitted(EVERYTHING, address)


@settings(derandomize=True, deadline=None, database=None)
@given(st.ip_addresses(v=4), st.sampled_from([NONE, OPERATOR, Leave(hosts=("10.0.0.0/8",))]))
def test_an_ipv6_spelling_is_judged_as_the_address_inside(address, leave):
    high, low = divmod(int(address), 65536)
    for spelling in (f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{high:x}:{low:x}::1"):
        assert admitted(leave, spelling) == admitted(leave, str(address))


@pytest.mark.parametrize("port", [15432, 17233, 19200, 18333])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "127.0.0.9", "[::1]", "::ffff:7f00:1", "0.0.0.0"])
async def test_own_services_are_refused_in_any_spelling(installation, host, port):
    with pytest.raises(Forbidden, match="own services"):
        await check_address(installation, EVERYTHING, host, port)


async def test_the_local_stacks_side_ports_are_refused(installation):
    home = Home(installation.home)
    with home.locked():
        port = home.port("seaweedfs.filer.port")
    with pytest.raises(Forbidden, match="own services"):
        await check_url(installation, EVERYTHING, f"http://localhost:{port}/")


async def test_another_port_of_the_same_machine_is_admitted(installation):
    assert await check_address(installation, OPERATOR, "127.0.0.1", 15433) == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("url", "host", "port"),
    [
        ("postgresql://10.0.0.5/relevo", "10.0.0.5", 5432),
        ("postgresql://u:p@10.0.0.5:1,10.0.0.6:2/relevo", "10.0.0.6", 2),
        ("postgresql:///relevo?host=10.0.0.5&port=6000", "10.0.0.5", 6000),
        ("postgresql:///relevo?host=/run/postgresql", "127.0.0.1", 5432),
    ],
)
async def test_every_form_of_the_database_url_is_guarded(tmp_path, url, host, port):
    with pytest.raises(Forbidden, match="own services"):
        await check_address(Settings(home=tmp_path, database_url=url), OPERATOR, host, port)


@pytest.mark.parametrize(
    "url",
    ["", "localhost", "file:///etc", "http://", "http://a:0", "http://a:99999", "http://[", "http://a\\@b"],
)
async def test_malformed_urls(installation, url):
    with pytest.raises(Invalid):
        await check_url(installation, OPERATOR, url)


async def test_the_connection_goes_to_the_address_that_was_checked(installation, monkeypatch):
    asked = []

    async def look_up(host, *_, **__):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", look_up)
    with ScriptedModel() as server:
        async with http_session(installation, Leave(hosts=("server.test",))) as session:
            await session.post(f"http://server.test:{server.port}/v1/embeddings", json={"input": "a"})
    assert asked == ["server.test"]
    assert server.headers[0]["host"] == f"server.test:{server.port}"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_redirect_is_checked_too(tmp_path, host):
    with ScriptedModel() as outside, ScriptedModel() as own:
        outside.script(Plain(307, b"", {"Location": f"http://{host}:{own.port}/v1/chat/completions"}))
        async with http_session(Settings(home=tmp_path, s3_url=own.url), OPERATOR) as session:
            with pytest.raises(Forbidden, match="own services"):
                await session.post(f"{outside.url}/chat/completions", json={})
    assert own.requests == []


def test_a_path_must_be_inside_an_allowed_folder(installation, tmp_path):
    allowed = tmp_path / "docs"
    allowed.mkdir()
    (allowed / "out").symlink_to(tmp_path / "elsewhere")
    leave = Leave(folders=(str(allowed),))
    assert check_path(installation, leave, allowed / "a" / ".." / "b.md") == allowed / "b.md"
    for path in (tmp_path / "docs2", allowed / ".." / "x", allowed / "out" / "x"):
        with pytest.raises(Forbidden, match="outside"):
            check_path(installation, leave, path)
        assert check_path(installation, OPERATOR, path) == path.resolve()


@pytest.mark.parametrize("name", ["state/home", "state/home/keys/a", "state", ".", "cache/x", "link/keys", ".env"])
def test_own_data_is_refused_whatever_the_leave(installation, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link").symlink_to(installation.home)
    with pytest.raises(Forbidden, match="own data"):
        check_path(installation, EVERYTHING, name)


def test_a_malformed_path(installation):
    with pytest.raises(Invalid):
        check_path(installation, OPERATOR, "a\0b")
