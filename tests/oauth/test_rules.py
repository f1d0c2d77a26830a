from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relevo.oauth import rules
from relevo.oauth.errors import Refused
from tests.oauth.flow import CHALLENGE, VERIFIER, query_of


@pytest.mark.parametrize(
    ("uri", "allowed"),
    [
        ("https://client.example/cb?tenant=1", True),
        ("http://localhost/cb", True),
        ("http://127.0.0.1:8123", True),
        ("http://[::1]:9/cb", True),
        ("http://client.example/cb", False),
        ("http://localhost.client.example/cb", False),
        ("http://localhost@client.example/", False),
        ("https://good.example\\@client.example/", False),
        ("https://client.example/cb#part", False),
        ("https://client.example:70000/", False),
        ("https://clíent.example/", False),
        ("https://client.example/\n", False),
        ("javascript://localhost/%0aalert(1)", False),
        ("/cb", False),
    ],
)
def test_redirects_are_https_or_on_the_persons_machine(uri, allowed):
    assert rules.may_register(uri) == allowed


@pytest.mark.parametrize(
    ("asked", "matches"),
    [
        ("http://localhost:49321/cb", True),
        ("http://localhost:49321/other", False),
        ("http://localhost:49321/cb?more", False),
        ("http://127.0.0.1:49321/cb", False),
        ("https://client.example/cb", True),
        ("https://client.example:8443/cb", False),
        ("https://client.example/cb/", False),
    ],
)
def test_only_a_loopback_port_may_change(asked, matches):
    assert rules.is_registered(asked, ["http://localhost/cb", "https://client.example/cb"]) == matches


@given(st.lists(st.sampled_from(["localhost", "a.example", "[::1]", *"@:/\\?#.%8 \t"]), max_size=7))
def test_the_host_that_is_shown_is_the_one_that_a_parser_finds(parts):
    url = "https://" + "".join(parts)
    if address := rules.address_of(url):
        assert urlsplit(url).hostname == address.host.strip("[]")


@given(st.text(min_size=1), st.sampled_from(["https://a.example/cb", "https://a.example/cb?own=1"]))
def test_any_state_comes_back_unchanged(state, uri):
    assert query_of(rules.with_parameters(uri, {"state": state, "none": None})) == query_of(uri) | {"state": state}


@given(st.text("ab=&%0+"))
def test_any_form_is_read_or_refused(form):
    with suppress(Refused):
        assert all(rules.parameters_of(form).values())


def test_a_resource_is_one_audience_however_it_is_spelt():
    for asked in (None, "https://relevo.example/mcp/", "HTTPS://Relevo.example:443/mcp"):
        rules.check_resource(asked, rules.resource_of("https://relevo.example/"))
    for asked in ("https://relevo.example", "https://relevo.example/MCP", "http://relevo.example/mcp", "mcp"):
        with pytest.raises(Refused, match="only for"):
            rules.check_resource(asked, "https://relevo.example/mcp")


def test_a_document_is_at_an_https_url_with_a_path():
    urls = [
        "https://a.example/c.json",
        "http://a.example/c.json",
        "https://a.example/",
        "https://a.example/%2E./c",
        "c",
    ]
    assert list(filter(rules.is_document_url, urls)) == urls[:1]


def test_only_its_own_verifier_proves_a_challenge():
    assert [rules.proves(each, CHALLENGE) for each in (VERIFIER, "w" * 43, CHALLENGE, "")] == [
        True,
        False,
        False,
        False,
    ]


def test_claude_gets_results_that_fit():
    clients = [("Claude Code (relevo)", "localhost"), ("Connector", "claude.ai"), ("ChatGPT", "chatgpt.com")]
    assert [rules.usual_result_kb(*client) for client in clients] == [50, 100, 250]
