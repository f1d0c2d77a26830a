import asyncio

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from infra.database import Base, driver_url
from infra.migrations.upgrade import upgrade
from tests.support import installations
from tests.support.processes import Processes


def missing_migration(settings):
    with create_engine(driver_url(settings), poolclass=NullPool).connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        operations = produce_migrations(context, Base.metadata).upgrade_ops
        return "" if operations.is_empty() else render_python_code(operations, migration_context=context)


async def test_migrations_build_exactly_the_declared_tables(settings):
    missing = missing_migration(settings)
    assert not missing, f"Add a migration with:\n{missing}"


async def test_processes_that_start_together_can_all_migrate(services, tmp_path):
    async with installations.temporary(services, home=tmp_path) as settings:
        runs = await asyncio.gather(*(Processes(settings, tmp_path).run("setup", "--json") for _ in range(2)))
        upgrade(settings)
        assert not missing_migration(settings)
    assert sorted(run.json["administrator"] is None for run in runs) == [False, True]
