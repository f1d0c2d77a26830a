"""OpenID Connect providers on this machine: a real one, and one that can be told to misbehave."""

import base64
import hashlib
import secrets
import time
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.test_utils import TestServer
from joserfc import jwt
from joserfc.jwk import ECKey


def serve_at_own_address(runtime, api):
    """A provider sends browsers back to the public address, which a test knows only once it listens."""
    runtime.settings = runtime.settings.model_copy(update={"public_url": api.url})


@contextmanager
def real_provider():
    """Yields the issuer of oidc-provider-mock, which is built on Authlib."""
    from oidc_provider_mock import run_server_in_thread

    with run_server_in_thread(require_client_registration=True, require_nonce=True) as server:
        yield f"http://localhost:{server.server_port}"


async def register_client(http, issuer, redirect_uri):
    client = (await http.post(f"{issuer}/oauth2/clients", json={"redirect_uris": [redirect_uri]})).json()
    return client["client_id"], client["client_secret"]


class ScriptedProvider:
    """Signs in whoever `claims` describes, without asking. Unlike the real one, it enforces PKCE."""

    def __init__(self):
        self.key = ECKey.generate_key("P-256", auto_kid=True)
        self.issuer = None
        self.claims = {}
        self.user_info = {}
        self.sign = lambda claims: jwt.encode({"alg": "ES256", "kid": self.key.kid}, claims, self.key)
        self._asked = {}

    async def describe(self, request):
        names = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
        endpoints = {name: f"{self.issuer}/{path}" for name, path in (names | {"userinfo_endpoint": "info"}).items()}
        return web.json_response({"issuer": self.issuer, **endpoints})

    async def authorize(self, request):
        self._asked[code := secrets.token_hex()] = request.query
        back = urlencode({"code": code, "state": request.query["state"]})
        raise web.HTTPSeeOther(f"{request.query['redirect_uri']}?{back}")

    async def token(self, request):
        form = await request.post()
        asked = self._asked.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        if (asked.get("code_challenge_method"), asked.get("code_challenge")) != ("S256", challenge.decode()[:-1]):
            return web.json_response({"error": "invalid_grant"}, status=400)
        now = int(time.time())
        usual = {"iss": self.issuer, "aud": asked["client_id"], "nonce": asked["nonce"], "iat": now, "exp": now + 60}
        claims = {name: value for name, value in (usual | self.claims).items() if value is not None}
        return web.json_response({"id_token": self.sign(claims), "access_token": "opaque"})

    async def keys(self, request):
        return web.json_response({"keys": [self.key.as_dict(private=False)]})

    async def info(self, request):
        return web.json_response({"sub": self.claims["sub"]} | self.user_info)


@asynccontextmanager
async def scripted_provider():
    provider, app = ScriptedProvider(), web.Application()
    app.router.add_get("/.well-known/openid-configuration", provider.describe)
    for handler in (provider.authorize, provider.token, provider.keys, provider.info):
        app.router.add_route("*", f"/{handler.__name__}", handler)
    async with TestServer(app) as server:
        provider.issuer = f"http://127.0.0.1:{server.port}"
        yield provider
