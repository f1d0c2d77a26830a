"""What a source's code, zone and login must be."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from zoneinfo import available_timezones

from infra.errors import Invalid
from infra.sql.login import Login
from infra.sql.rights import Right
from infra.text import visible

MAX_LISTED_RIGHTS = 25


def checked_code(code: str) -> str:
    code = code.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", code):
        raise Invalid(
            "A source's code is up to 40 letters (a to z), digits, hyphens or underscores, such as erp.",
            es="El código de una fuente tiene hasta 40 letras (de la a a la z), cifras o guiones, como erp.",
        )
    return code


def checked_zone(name: str) -> str:
    if zone := _zones().get(name.strip().lower()):
        return zone
    raise Invalid(
        f"There is no time zone {visible(name)[:60]}. Give one such as Europe/Madrid or America/Guatemala.",
        es=f"No existe la zona horaria {visible(name)[:60]}. Indica una como Europe/Madrid o America/Guatemala.",
    )


def with_stored_password(given: Login, stored: Login | None) -> Login:
    """A stored password is sent only where, and as safely as, the person who typed it chose."""
    if stored is None or replace(given, password=stored.password) != stored:
        raise Invalid(
            "Type the password. The stored one is kept only while the server, database, user and TLS stay the same.",
            es="Escribe la contraseña. La guardada solo se conserva si no cambian servidor, base, usuario ni TLS.",
        )
    return stored


def can_write(username: str, rights: Sequence[Right]) -> Invalid:
    by_place: dict[tuple[str, str], list[str]] = {}
    for right in sorted(rights, key=lambda right: (right.on, right.through)):
        by_place.setdefault((right.on, right.through), []).append(right.privilege)
    lines = [f"\n- {visible(str(Right(', '.join(held), *place)))[:300]}" for place, held in by_place.items()]
    listed = "".join(lines[:MAX_LISTED_RIGHTS])
    if len(lines) > MAX_LISTED_RIGHTS:
        listed += f"\n- … (+{len(lines) - MAX_LISTED_RIGHTS})"
    return Invalid(
        f"The login {username} can do more than read. Use a read-only login, or revoke these rights:{listed}",
        es=f"El usuario {username} puede hacer más que leer. Usa uno de solo lectura o revoca estos permisos:{listed}",
    )


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
