"""Temporal and OpenSearch behind TLS, as a provider serves them: a relay here ends the TLS."""

import asyncio
import ssl
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from opensearchpy import TransportError

from infra import opensearch, temporal
from infra.errors import Unavailable
from infra.settings import Settings


@pytest.fixture
def identity(tmp_path):
    """A self-signed certificate and its key, in one file."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (tmp_path / "identity.pem").write_bytes(certificate.public_bytes(Encoding.PEM) + private)
    return tmp_path / "identity.pem"


@asynccontextmanager
async def relay(port, identity, *, mutual=False):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=identity)
    context.load_cert_chain(identity)
    context.set_alpn_protocols(["h2", "http/1.1"])
    context.verify_mode = ssl.CERT_REQUIRED if mutual else ssl.CERT_NONE
    opened = []

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65_536):
                writer.write(data)

    async def serve(reader, writer):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
        opened.extend([writer, inner_writer])
        await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)
    try:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for writer in opened:
            writer.transport.abort()


async def test_temporal_over_tls_with_a_key_and_a_client_certificate(services, identity):
    async with relay(int(services.temporal_url.rpartition(":")[2]), identity, mutual=True) as address:
        secure = {"temporal_ca_file": identity, "temporal_client_file": identity, "temporal_api_key": "k"}
        client = await temporal.connect(Settings(temporal_url=address, **secure))
        assert client.api_key == "k"
        assert (await client.count_workflows("WorkflowType = 'None'")).count == 0
    # A key is never sent in the clear, not even to a server that would take it.
    with pytest.raises(Unavailable):
        await temporal.connect(Settings(temporal_url=services.temporal_url, temporal_api_key="k"))


async def test_opensearch_over_tls_checks_the_certificate(services, identity):
    async with relay(urlsplit(services.opensearch_url.get_secret_value()).port, identity) as address:
        url = f"https://relevo:p%40ss@{address}"
        async with opensearch.connect(Settings(opensearch_url=url, opensearch_ca_file=identity)) as search:
            assert (await search.info())["version"]
        async with opensearch.connect(Settings(opensearch_url=url)) as search:
            with pytest.raises(TransportError, match="CERTIFICATE_VERIFY_FAILED"):
                await search.info()
