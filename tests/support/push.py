"""A push service on this machine, and the browsers behind it, which decrypt what they are sent."""

import asyncio
import base64
import json
import os
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

SUBSCRIBE = """mutation($endpoint: String!, $p256dh: String!, $auth: String!) {
    subscribePush(endpoint: $endpoint, p256dh: $p256dh, auth: $auth) }"""


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


class Device:
    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {"endpoint": endpoint, "p256dh": encoded(self._point), "auth": encoded(self._auth)}
        # The statuses of the next pushes, which are then not delivered.
        self.refusals = []
        self.pushes = asyncio.Queue()

    async def receive(self):
        """The next push's message and headers."""
        body, headers = await asyncio.wait_for(self.pushes.get(), 60)
        return json.loads(self._decrypt(body)), headers

    def _decrypt(self, body):
        """RFC 8291 written out, so that the sender's library does not mark its own work."""
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), sender))
        material = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")


class PushService:
    def __init__(self):
        self._devices = {}
        app = web.Application(client_max_size=4_097)
        app.router.add_post("/{device}", self._take)
        self.server = TestServer(app, host="127.0.0.1")

    def device(self):
        device = Device(str(self.server.make_url(f"/{os.urandom(8).hex()}")))
        self._devices[urlsplit(device.subscription["endpoint"]).path] = device
        return device

    async def subscribed(self, client):
        """A new device of `client`'s person, who needs leave for this machine's address."""
        device = self.device()
        await client.graphql(SUBSCRIBE, **device.subscription)
        return device

    async def _take(self, request):
        device = self._devices[request.path]
        if device.refusals:
            return web.Response(status=device.refusals.pop(0), headers={"location": request.path})
        device.pushes.put_nowait((await request.read(), request.headers))
        return web.Response(status=201)


@pytest.fixture
async def push_service():
    service = PushService()
    async with service.server:
        yield service
