"""Discovery, registration and consent."""

import asyncio

import pytest

from relevo.oauth import consent
from tests.oauth.flow import ANSWER, CALLBACK, CLIENTS, error_of, query_of
from tests.support.client import GraphQLFailure
from tests.support.mcp_client import mcp_status


async def test_a_refusal_leads_to_the_metadata_and_only_public_endpoints_allow_other_sites(flow, api):
    for path in ("/mcp", "/mcp/"):
        named = (await api.http.post(path, json={})).headers["www-authenticate"].split('"')[1]
        assert (await api.http.get(named)).json()["resource"] == api.url + path
    bare = (await api.http.get("/.well-known/oauth-protected-resource")).json()
    assert (bare["resource"], bare["authorization_servers"]) == (f"{api.url}/mcp", [api.url])
    server = (await api.http.get("/.well-known/oauth-authorization-server")).json()
    assert (server["issuer"], server["code_challenge_methods_supported"]) == (api.url, ["S256"])
    assert "none" in server["token_endpoint_auth_methods_supported"] and "offline_access" in server["scopes_supported"]
    assert server["client_id_metadata_document_supported"] and server["authorization_response_iss_parameter_supported"]

    public = ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server"]
    public += ["/oauth/register", "/oauth/token"]
    for path in (*public, "/oauth/authorize", "/oauth/revoke", "/graphql", "/mcp"):
        for method in ("OPTIONS", "GET" if "well-known" in path else "POST"):
            response = await api.http.request(method, path, headers={"origin": "https://client.example"})
            assert ("access-control-allow-origin" in response.headers) == (path in public), (method, path)


async def test_registration_is_checked_audited_and_limited(flow, api):
    assert error_of(await flow.register(redirect_uris=["http://client.example/"])) == (400, "invalid_redirect_uri")
    for wrong in ({"redirect_uris": []}, {"client_name": 7}, {"token_endpoint_auth_method": "private_key_jwt"}):
        assert error_of(await flow.register(**wrong)) == (400, "invalid_client_metadata")
    assert error_of(await api.http.post("/oauth/register", content=b"\xff")) == (400, "invalid_client_metadata")
    assert error_of(await api.http.post("/oauth/register", content=b" " * 1_000_001)) == (413, "invalid_request")

    answers = await asyncio.gather(*(flow.register(client_name=" De\x00sk\u202e\n") for _ in range(12)))
    assert sorted(answer.status_code for answer in answers) == [201] * 10 + [429] * 2
    assert 0 < int((await flow.register()).headers["retry-after"]) <= 600
    audit = await flow.audited("oauth_client.register")
    assert [(entry["target"], entry["address"]) for entry in audit] == [("Desk", "127.0.0.1")] * 10


async def test_consent_sends_a_code_with_the_state_and_the_issuer(flow, api):
    await flow.register(redirect_uris=["http://localhost/cb", CALLBACK])
    for changes in ({"scope": ""}, {"scope": "openid"}, {"resource": None}, {"resource": f"{api.url}/mcp/"}):
        sent = query_of(await flow.answer(**changes))
        assert (sent["state"], sent["iss"]) == (flow.request()["state"], api.url)
    assert (await api.graphql(CLIENTS))["connectedClients"] == []
    tokens = (await flow.exchange(sent["code"], resource=f"{api.url}/mcp/")).json()
    assert (tokens["scope"], tokens["expires_in"]) == ("mcp offline_access", 3600)
    assert await mcp_status(api, tokens["access_token"]) == 200

    assert (await flow.answer(redirect_uri="http://localhost:49321/cb")).startswith("http://localhost:49321/cb?code=")
    denied = query_of(await flow.answer(allow=False))
    assert (denied["error"], denied["iss"], "code" in denied) == ("access_denied", api.url, False)


async def test_a_faulty_request_gets_no_code_and_goes_to_no_unverified_address(flow, api):
    await flow.register(redirect_uris=["http://localhost/cb", CALLBACK])
    for changes in (
        {"client_id": "<nobody>\x00"},
        {"client_id": None},
        {"redirect_uri": None},
        {"redirect_uri": "http://localhost:49321/other"},
        {"redirect_uri": "https://client.example:8443/callback"},
        {"redirect_uri": [CALLBACK, "https://other.example/"]},
        {"state": "s" * 4000},
    ):
        refused = await flow.authorize(**changes)
        assert (refused.status_code, refused.headers.get("location")) == (400, None), changes
        with pytest.raises(GraphQLFailure) as failure:
            await api.graphql(ANSWER, request=refused.url.query.decode(), allow=True)
        assert failure.value.code == "invalid_input"

    for changes, error in (
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
    ):
        local = (await flow.authorize(redirect_uri="http://localhost:1/cb", **changes)).headers["location"]
        for sent in map(query_of, (local, await flow.answer(**changes))):
            assert (sent["error"], sent["iss"], "code" in sent) == (error, api.url, False)


async def test_only_a_person_who_may_chat_consents_and_only_so_often(flow, api, people, monkeypatch):
    await flow.register()
    with pytest.raises(GraphQLFailure, match=r"chat\.use"):
        await flow.answer(await api.acting_as(await people.add("usage.read")))
    service = await people.add()
    await people.change(service, is_service=True)
    with pytest.raises(GraphQLFailure, match="service account"):
        await flow.answer(await api.acting_as(service))
    monkeypatch.setattr(consent, "MAX_CONNECTIONS", 1)
    await flow.connect()
    with pytest.raises(GraphQLFailure, match="Disconnect one"):
        await flow.answer()
