"""What a MySQL or MariaDB login may do besides reading: any privilege that is not known to be harmless."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from infra.sql.failures import Refused
from infra.sql.link import RawRow
from infra.sql.rights import Right

_HARMLESS = {"USAGE", "SELECT", "SHOW VIEW", "SHOW DATABASES"}
_NAME = r"`(?:[^`]|``)*`|\"(?:[^\"]|\"\")*\"|'(?:[^']|'')*'"
_WORDS = rf"(?:{_NAME}|[^`\"'])+?"
_GRANT = re.compile(rf"GRANT (?P<what>{_WORDS})(?: ON (?P<on>{_WORDS}))? TO (?P<rest>.*)", re.DOTALL)
_PRIVILEGE = re.compile(rf"([A-Z][A-Z_ 0-9]*[A-Z0-9])( \((?:{_NAME}|[^`\"')])*\))?")


def write_rights(command: Callable[[str], Sequence[RawRow]], is_mariadb: bool) -> list[Right]:
    """The grants of a role that is switched off are not shown, so each is switched on first."""

    def lines(sql: str) -> list[str]:
        return [(row[0] or b"").decode(errors="replace") for row in command(sql)]

    command("ROLLBACK")
    grants = lines("SHOW GRANTS")
    roles = lines("SELECT role_name FROM information_schema.applicable_roles") if is_mariadb else []
    for role in roles:
        # A role that is held only through another can't be set, and is shown with that one.
        with suppress(Refused):
            command(f"SET ROLE `{role.replace('`', '``')}`")
            grants += lines("SHOW GRANTS")
    if not is_mariadb:
        command("SET ROLE ALL")
        grants += lines("SHOW GRANTS")
    return [right for grant in grants for right in rights_in(grant)]


def rights_in(grant: str) -> Iterator[Right]:
    """Never quotes the end of the line, where MariaDB puts the password's hash."""
    if grant.startswith(("REVOKE ", "SET DEFAULT ROLE ")):
        return
    if not (found := _GRANT.match(grant)):
        yield Right("A grant that Relevo can't read: see SHOW GRANTS")
        return
    on = (found["on"] or "").replace("`", "")
    if on:
        for privilege, columns in _PRIVILEGE.findall(found["what"]):
            if privilege not in _HARMLESS:
                yield Right(privilege + columns.replace("`", ""), on)
    for option in ("GRANT OPTION", "ADMIN OPTION"):
        if option in re.sub(_NAME, "", found["rest"]):
            yield Right(option, on or found["what"].replace("`", ""))
