"""Web Push: a message that only the subscribing browser can read (RFC 8291), signed by this installation (RFC 8292)."""

import base64
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    load_pem_private_key,
)

from infra.errors import Invalid, NotFound, Unavailable
from infra.outbound import Leave, check_url, http_session
from infra.settings import Settings

MAX_ENDPOINT = 2_000
TIMEOUT_SECONDS = 15
# How long the push service keeps a message for a device that is off.
TTL_SECONDS = 24 * 3_600


class SubscriptionEnded(NotFound):
    """The push service no longer knows this browser."""


@dataclass(frozen=True)
class Browser:
    """As its PushSubscription gives them. The keys are in base64url."""

    endpoint: str
    p256dh: str
    auth: str


def make_key() -> bytes:
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def public_key_of(private_key: bytes) -> str:
    """As browsers take it."""
    public = load_pem_private_key(private_key, None).public_key()
    return (
        base64.urlsafe_b64encode(public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))
        .decode()
        .rstrip("=")
    )


async def check_browser(settings: Settings, leave: Leave, browser: Browser) -> None:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point := _decoded(browser.p256dh))
        valid = len(point) == 65 and len(_decoded(browser.auth)) == 16 and len(browser.endpoint) <= MAX_ENDPOINT
    except ValueError:
        valid = False
    if not (valid and browser.endpoint.isascii() and browser.endpoint.isprintable()):
        raise Invalid(
            "The browser's subscription is not valid. Switch notifications off and on again.",
            es="La suscripción del navegador no es válida. Desactiva las notificaciones y vuelve a activarlas.",
        )
    await check_url(settings, leave, browser.endpoint)


async def send_push(settings: Settings, leave: Leave, private_key: bytes, browser: Browser, message: bytes) -> None:
    """Raises Unavailable when trying again may help. No error quotes the endpoint, which is a secret."""
    import aiohttp
    from py_vapid import Vapid, VapidException
    from pywebpush import WebPusher

    parts = urlsplit(browser.endpoint)
    claims = {"aud": f"{parts.scheme}://{parts.netloc}", "sub": _contact(settings), "exp": int(time.time()) + 3_600}
    try:
        signature = Vapid.from_pem(private_key).sign(claims)
    except VapidException:
        raise Invalid("The push could not be signed. Check RELEVO_ADMIN_EMAIL and the endpoint's host.") from None
    pusher = WebPusher({"endpoint": browser.endpoint, "keys": {"p256dh": browser.p256dh, "auth": browser.auth}})
    # pywebpush would post it too, but through neither the outbound check nor a ban on redirects.
    try:
        async with (
            http_session(settings, leave) as session,
            session.post(
                browser.endpoint,
                data=pusher.encode(message)["body"],
                headers=signature | {"content-encoding": "aes128gcm", "ttl": str(TTL_SECONDS)},
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
            ) as response,
        ):
            status, wait = response.status, response.headers.get("retry-after", "")
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Unavailable(f"The push service did not answer ({type(error).__name__}).") from None
    answered = f"The push service answered {status}."
    if status in (404, 410):
        raise SubscriptionEnded(answered)
    if status in (408, 429) or status >= 500:
        raise Unavailable(answered, retry_after=float(wait) if wait.isdecimal() else None)
    if status >= 300:
        raise Invalid(answered)


def _contact(settings: Settings) -> str:
    """Whom a push service may turn to. Apple's refuses an address at localhost, which the default email is."""
    site = urlsplit(settings.public_url)
    named = site.scheme == "https" and "." in (site.hostname or "")
    return f"https://{site.hostname}" if named else f"mailto:{settings.admin_email}"


def _decoded(text: str) -> bytes:
    return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
