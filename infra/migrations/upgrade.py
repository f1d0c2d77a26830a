"""Brings a database up to the newest migration."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, create_engine, func, select

from infra.database import driver_url
from infra.settings import Settings

_FOLDER = Path(__file__).parent


def upgrade(settings: Settings) -> None:
    """All migrations commit together. Processes that start at once take turns."""
    with create_engine(driver_url(settings), poolclass=NullPool).begin() as connection:
        migrate(connection)


def migrate(connection: Connection, revision: str = "head") -> None:
    """Inside the caller's transaction."""
    config = Config()
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("relevo migrations"))))
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory(_FOLDER).walk_revisions()]
