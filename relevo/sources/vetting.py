"""Keeps sources away from what they must not reach, and other logins away from Relevo's own database."""

from sqlalchemy import make_url, text

from infra.database import database_url
from infra.outbound import Leave, check_address, is_own_postgres
from infra.settings import Settings
from infra.sql.failures import own_database
from infra.sql.login import Login
from relevo.runtime import Runtime

# Only where Relevo's login has the owner's rights, so that it can't lock itself out.
_CLOSE = """
DO $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('relevo closing'));
    IF has_database_privilege('public', current_database(), 'CONNECT')
       AND (SELECT pg_has_role(datdba, 'USAGE') FROM pg_database WHERE datname = current_database()) THEN
        EXECUTE format('REVOKE ALL ON DATABASE %I FROM PUBLIC', current_database());
    END IF;
END $$
"""


async def vetted_addresses(settings: Settings, leave: Leave, login: Login) -> list[str]:
    """Names are compared here only so that nobody can try passwords on Relevo's own login.

    The proof comes after connecting: a database that holds Relevo's tables is refused, and so is its owner.
    """
    on_postgres = login.engine == "postgres"
    addresses = await check_address(settings, leave, login.host, login.port, postgres_source=on_postgres)
    own = make_url(database_url(settings))
    is_named_alike = login.username == own.username or login.database == own.database
    if is_named_alike and await is_own_postgres(settings, addresses, login.port):
        raise own_database()
    return addresses


async def close_own_database(runtime: Runtime) -> None:
    """Postgres lets every login connect to a new or restored database, and a source's login may share the server."""
    async with runtime.work(atomic=False) as work:
        await work.db.execute(text(_CLOSE))
