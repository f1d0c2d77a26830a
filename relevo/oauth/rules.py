"""Which addresses, proofs and parameters OAuth accepts."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from relevo.api_keys.service import OUTSIDE_RESULT_KB
from relevo.oauth.errors import Refused

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
MAX_PARAMETERS = 50
# Claude cuts a result at about 150,000 characters, and Claude Code at 25,000 tokens.
CLAUDE_RESULT_KB = 100
CLAUDE_CODE_RESULT_KB = 50

# Narrow on purpose: with no user name, backslash, fragment or letter outside ASCII, every parser finds the same host.
_ADDRESS = re.compile(
    r"(https?)://([a-z0-9._-]{1,253}|\[[0-9a-f:]{2,39}\])(?::([0-9]{1,5}))?([/?][!$-\[\]-~]{0,1000})?",
    re.IGNORECASE | re.ASCII,
)


class Address(NamedTuple):
    scheme: str
    host: str
    port: int
    rest: str


def address_of(url: str) -> Address | None:
    if not (found := _ADDRESS.fullmatch(url)):
        return None
    scheme = found[1].lower()
    port = int(found[3] or (443 if scheme == "https" else 80))
    return Address(scheme, found[2].lower(), port, found[4] or "/") if 0 < port < 65536 else None


def may_register(redirect_uri: str) -> bool:
    address = address_of(redirect_uri)
    return address is not None and (address.scheme == "https" or address.host in LOOPBACK)


def is_registered(redirect_uri: str, registered: Iterable[str]) -> bool:
    """An exact match, except for the port of a program on the person's own machine."""
    asked = address_of(redirect_uri)
    if asked is None or asked.host not in LOOPBACK:
        return redirect_uri in registered
    return any(known and known._replace(port=asked.port) == asked for known in map(address_of, registered))


def is_document_url(client_id: str) -> bool:
    address = address_of(client_id)
    if address is None or address.scheme != "https":
        return False
    path = address.rest.partition("?")[0]
    return path not in ("", "/") and not {".", ".."} & set(path.lower().replace("%2e", ".").split("/"))


def resource_of(public_url: str) -> str:
    return f"{public_url.rstrip('/')}/mcp"


def check_resource(asked: str | None, resource: str) -> None:
    """A client that names none gets the only one that there is."""
    if asked and asked != resource and address_of(asked.removesuffix("/")) != (address_of(resource) or resource):
        raise Refused(
            "invalid_target",
            f"This server gives tokens only for {resource}. Use that address in the client.",
            es=f"Este servidor solo da acceso a {resource}. Usa esa dirección en el cliente.",
        )


def proves(verifier: str, challenge: str) -> bool:
    """PKCE, with S256."""
    if not re.fullmatch(r"[A-Za-z0-9._~-]{43,128}", verifier):
        return False
    return base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=") == challenge


def parameters_of(encoded: str) -> dict[str, str]:
    """Of a query or a form. An empty one counts as missing, and none may have two values."""
    try:
        pairs = set(parse_qsl(encoded, max_num_fields=MAX_PARAMETERS))
        if len(parameters := dict(pairs)) == len(pairs):
            return parameters
    except ValueError:
        pass
    raise Refused(
        "invalid_request",
        "The request repeats a parameter, or has too many. Tell the client's makers.",
        es="La petición repite un parámetro o tiene demasiados. Avisa a quienes hacen el cliente.",
    )


def with_parameters(url: str, parameters: Mapping[str, str | None]) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value is not None}, errors="replace")
    return f"{url}{'&' if '?' in url else '?'}{query}"


def usual_result_kb(name: str, host: str) -> int:
    """A client that lies about its name only gets smaller results."""
    if re.search(r"claude\W?code", name, re.IGNORECASE):
        return CLAUDE_CODE_RESULT_KB
    is_claude = host in ("claude.ai", "claude.com") or "claude" in name.lower()
    return CLAUDE_RESULT_KB if is_claude else OUTSIDE_RESULT_KB
