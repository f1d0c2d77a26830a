"""What a provider's claims mean here."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from infra.text import folded
from relevo.identity.names import is_email, plain_email

HOME = "/panel"

Reason = Literal[
    "unknown_provider",
    "expired",
    "denied",
    "provider_failed",
    "unverified_email",
    "no_access",
    "inactive",
    "account_conflict",
    "rate_limited",
]


class Refused(Exception):
    """The browser learns the reason's code. The detail goes to the audit log."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.reason = reason


def safe_destination(path: str) -> str:
    """Only the panel and the OAuth consent page, so that a sign-in link can't lead to another site."""
    return path if re.fullmatch(r"/(panel|oauth)([/?#][!-\[\]-~]{0,4000})?", path) and "/." not in path else HOME


def verified_email(claims: Mapping[str, Any], domains: Collection[str], assume_verified: bool) -> str:
    email = claims.get("email")
    if not isinstance(email, str) or not is_email(email := plain_email(email)):
        raise Refused("unverified_email", "the provider sent no email")
    if str(claims.get("email_verified", assume_verified)).lower() != "true":
        raise Refused("unverified_email", "the provider does not say that the email is verified")
    if domains and email.rpartition("@")[2] not in domains:
        raise Refused("no_access", "the email's domain is not among those allowed")
    return email


def groups_in(claims: Mapping[str, Any], claim: str) -> list[str] | None:
    """`claim` is a name, or a path such as `realm_access.roles`. None if it is absent."""
    found: Any = claims.get(claim)
    if found is None:
        found = claims
        for step in claim.split("."):
            found = found.get(step) if isinstance(found, Mapping) else None
    if found is None:
        return None
    return [str(group) for group in (found if isinstance(found, list | dict) else [found])]


def role_for(groups: Collection[str], group_roles: Sequence[Mapping[str, Any]], default: int | None) -> int | None:
    """Groups compare exactly: where anyone may create one, "Admins" must not pass for "admins"."""
    return next((int(rule["role_id"]) for rule in group_roles if rule["group"] in groups), default)


def name_in(claims: Mapping[str, Any], email: str) -> str:
    name = str(claims.get("name") or f"{claims.get('given_name') or ''} {claims.get('family_name') or ''}").strip()[
        :200
    ]
    return name if folded(name) else email[:200]
