"""Clients whose id is a URL, served by a TLS server on this machine."""

import asyncio
import ssl
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from sqlalchemy import update

from infra.outbound import Leave
from relevo.oauth import documents
from relevo.oauth.errors import Refused
from relevo.oauth.tables import OAuthClient
from tests.oauth.flow import ANSWER, CLIENTS
from tests.support.client import GraphQLFailure
from tests.support.mcp_client import mcp_status

HERE = Leave(hosts=("localhost",))


def self_signed(file):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    file.write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return file


@pytest.fixture
async def site(tmp_path):
    site, over = SimpleNamespace(asked=[], changes={}), asyncio.Event()

    async def serve(request):
        site.asked.append(request.path)
        if request.path == "/moved":
            raise web.HTTPFound("/client.json")
        if request.path == "/slow":
            await over.wait()
        usual = {"client_id": site.url + request.path, "client_name": "Claude Code"}
        redirects = {"redirect_uris": ["http://localhost/cb", "app://cb"]}
        return web.json_response(usual | redirects | site.changes, status=404 if request.path == "/gone" else 200)

    pem, app, tls = self_signed(tmp_path / "site.pem"), web.Application(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    app.router.add_get("/{name}", serve)
    server = TestServer(app)
    await server.start_server(ssl=tls)
    site.url, site.trust = f"https://localhost:{server.port}", ssl.create_default_context(cafile=pem)
    yield site
    over.set()
    await server.close()


async def test_a_client_connects_with_its_document_and_no_registration(flow, api, runtime, site):
    flow.client_id = f"{site.url}/client.json"
    await documents.learn_client(runtime, flow.client_id, HERE, site.trust)
    access, refresh = await flow.connect(redirect_uri="http://localhost:49321/cb")
    assert (await mcp_status(api, access), site.asked) == (200, ["/client.json"])
    assert (await api.graphql(CLIENTS))["connectedClients"][0]["resultKb"] == 50
    assert (await flow.authorize(redirect_uri="app://cb")).status_code == 400

    async with runtime.work() as work:
        await work.db.execute(update(OAuthClient).values(fetched_at=datetime.now(UTC) - timedelta(hours=1)))
    with pytest.raises(GraphQLFailure, match=r"expired"):
        await api.graphql(ANSWER, request=urlencode(flow.request(redirect_uri="http://localhost/cb")), allow=True)
    site.changes = {
        "redirect_uris": ["http://localhost/new"],
        "token_endpoint_auth_method": "private_key_jwt",
        "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
    }
    await documents.learn_client(runtime, flow.client_id, HERE, site.trust)
    statuses = [(await flow.authorize(redirect_uri=f"http://localhost/{path}")).status_code for path in ("cb", "new")]
    assert statuses == [400, 302]
    assert (await flow.refresh(refresh)).is_success
    assert len(await flow.audited("oauth_client.register")) == 2


async def test_a_document_is_refused_past_its_limits(runtime, site, monkeypatch):
    async def refusal(path, tls=site.trust, **changes):
        site.changes = changes
        with pytest.raises(Refused) as refused:
            await documents.learn_client(runtime, site.url + path, HERE, tls)
        return str(refused.value)

    assert "own address" in await refusal("/a", client_id=f"{site.url}/b")
    assert "not JSON with" in await refusal("/a", redirect_uris="x")
    assert "method none" in await refusal("/a", token_endpoint_auth_method="client_secret_post")
    assert "16 KB" in await refusal("/a", padding="x" * 16_000)
    assert await refusal("/moved") == await refusal("/gone") == await refusal("/untrusted", tls=True)
    assert site.asked == ["/a"] * 4 + ["/moved", "/gone"]
    monkeypatch.setattr(documents, "MAX_SECONDS", 0.2)
    assert "within 0.2 s" in await refusal("/slow")


async def test_no_document_is_fetched_from_a_private_address_and_attempts_are_limited(flow, runtime, site):
    with pytest.raises(Refused, match="public address"):
        await documents.learn_client(runtime, f"{site.url}/client.json", tls=site.trust)
    assert site.asked == []
    answers = [await flow.authorize(client_id=f"{site.url}/client.json") for _ in range(21)]
    assert [answer.status_code for answer in answers] == [400] * 20 + [429]
