"""Brings a database up to the newest migration."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine, func, select

from infra.database import driver_url
from infra.settings import Settings


def upgrade(settings: Settings) -> None:
    """All migrations commit together. Processes that start at once take turns."""
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with create_engine(driver_url(settings), poolclass=NullPool).begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("relevo migrations"))))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
