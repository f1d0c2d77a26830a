"""What a client reads to find its way: RFC 9728 and RFC 8414."""

from typing import Any

from infra.settings import Settings
from relevo.oauth.rules import resource_of

# There is one level of access, the person's own, so every token has these whatever was asked for.
SCOPES = ("mcp", "offline_access")
GRANT_TYPES = ("authorization_code", "refresh_token")
AUTH_METHODS = ("none", "client_secret_post", "client_secret_basic")


def issuer_of(settings: Settings) -> str:
    return settings.public_url.rstrip("/")


def resource_metadata(settings: Settings, *, slash: bool) -> dict[str, Any]:
    """Some clients want the resource spelt as their user typed it. Both spellings are one audience."""
    return {
        "resource": resource_of(settings.public_url) + "/" * slash,
        "resource_name": "Relevo",
        "authorization_servers": [issuer_of(settings)],
        "scopes_supported": SCOPES[:1],
        "bearer_methods_supported": ["header"],
    }


def server_metadata(settings: Settings) -> dict[str, Any]:
    issuer = issuer_of(settings)
    return {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}/oauth/authorize",
        "token_endpoint": f"{issuer}/oauth/token",
        "registration_endpoint": f"{issuer}/oauth/register",
        "revocation_endpoint": f"{issuer}/oauth/revoke",
        "scopes_supported": SCOPES,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }
