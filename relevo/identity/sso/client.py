"""Talks to an OpenID Connect provider. Every request passes the outbound check."""

import asyncio
import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote_plus

import orjson
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from infra.errors import Invalid, Unavailable
from infra.outbound import Leave, check_url, http_session, plain_address
from infra.settings import Settings
from relevo.identity.sso.rules import Refused

if TYPE_CHECKING:
    from aiohttp import ClientSession

TIMEOUT_SECONDS = 10
MAX_ANSWER_BYTES = 1_000_000
CLOCK_SKEW_SECONDS = 60
# No shared-secret algorithm: whoever knows the client's secret must not be able to write an ID token.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
WELL_KNOWN = "/.well-known/openid-configuration"


@dataclass(frozen=True)
class Client:
    settings: Settings
    leave: Leave
    http: "ClientSession"

    async def discover(self, issuer: str) -> dict[str, Any]:
        """The provider's own description. Its `issuer` differs from the given one by a last slash at most."""
        found = await self._call("GET", issuer.rstrip("/") + WELL_KNOWN)
        needed = ("issuer", "authorization_endpoint", "token_endpoint", "jwks_uri")
        if not all(isinstance(found.get(name), str) for name in needed):
            raise Invalid(
                f"{issuer} is not an OpenID Connect provider. Copy the issuer from the provider's settings.",
                es=f"{issuer} no es un proveedor de OpenID Connect. Copia el emisor (issuer) de su configuración.",
            )
        if found["issuer"].rstrip("/") != issuer.rstrip("/"):
            raise Invalid(
                f"The provider calls itself {found['issuer'][:200]}. Give that as the issuer.",
                es=f"El proveedor se identifica como {found['issuer'][:200]}. Indica ese emisor.",
            )
        await self._vet(found["authorization_endpoint"])
        return found

    async def redeem(
        self, provider: dict[str, Any], client_id: str, secret: str | None, form: dict[str, str]
    ) -> dict[str, Any]:
        headers = {}
        if secret and "client_secret_basic" in (
            provider.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        ):
            pair = f"{quote_plus(client_id)}:{quote_plus(secret)}"
            headers["authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        else:
            form = form | {"client_id": client_id} | ({"client_secret": secret} if secret else {})
        return await self._call("POST", provider["token_endpoint"], data=form, headers=headers)

    async def identity(self, provider: dict[str, Any], client_id: str, id_token: str, nonce: str) -> dict[str, Any]:
        """The claims of an ID token that is signed by the provider, meant for this client and from this attempt."""
        published: Any = await self._call("GET", provider["jwks_uri"])
        try:
            # Providers add headers of their own.
            registry = JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
            claims = jwt.decode(id_token, KeySet.import_key_set(published), registry=registry).claims
            jwt.JWTClaimsRegistry(
                leeway=CLOCK_SKEW_SECONDS,
                iss={"essential": True, "value": provider["issuer"]},
                aud={"essential": True, "value": client_id},
                azp={"value": client_id},
                nonce={"essential": True, "value": nonce},
                sub={"essential": True},
                iat={"essential": True},
                exp={"essential": True},
            ).validate(claims)
        except (JoseError, ValueError, TypeError, KeyError) as error:
            raise Refused("provider_failed", f"the ID token is not valid: {error}") from None
        if len(claims["sub"]) > 255 or not claims["sub"].isprintable():
            raise Refused("provider_failed", "the ID token's subject is not valid")
        return claims

    async def user_info(self, provider: dict[str, Any], access_token: str, subject: str) -> dict[str, Any]:
        info = await self._call(
            "GET", str(provider["userinfo_endpoint"]), headers={"authorization": f"Bearer {access_token}"}
        )
        if info.get("sub") != subject:
            raise Refused("provider_failed", "the user information is about someone else")
        return info

    async def _vet(self, url: str) -> None:
        addresses = await check_url(self.settings, self.leave, url)
        if not url.lower().startswith("https:") and any(plain_address(found).is_global for found in addresses):
            raise Invalid(
                "A provider on the internet must use https. Correct its address.",
                es="Un proveedor en internet debe usar https. Corrige su dirección.",
            )

    async def _call(self, method: str, url: str, **options: Any) -> dict[str, Any]:
        from aiohttp import ClientError

        await self._vet(url)
        body = bytearray()
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self.http.request(method, url, allow_redirects=False, **options) as response,
            ):
                while len(body) <= MAX_ANSWER_BYTES and (chunk := await response.content.readany()):
                    body += chunk
        except (ClientError, TimeoutError, ValueError) as error:
            raise _no_answer(url, type(error).__name__) from None
        try:
            answer = orjson.loads(body)
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise _no_answer(url, f"HTTP {response.status}, no JSON")
        if response.status != 200:
            raise _no_answer(url, f"HTTP {response.status} {str(answer.get('error', ''))[:60]}".strip())
        return answer


@asynccontextmanager
async def connected(settings: Settings, leave: Leave) -> AsyncIterator[Client]:
    async with http_session(settings, leave) as http:
        yield Client(settings, leave, http)


def _no_answer(url: str, why: str) -> Unavailable:
    return Unavailable(
        f"{url} gave no usable answer ({why}). Check the provider's settings, and that it is running.",
        es=f"{url} no dio una respuesta válida ({why}). Revisa los datos del proveedor y que esté en marcha.",
    )
