"""Throwaway installations that share one set of services."""

import secrets
from contextlib import asynccontextmanager, suppress

import psycopg
from pydantic import SecretStr
from sqlalchemy import make_url
from temporalio.service import RPCError

from api.composition import FEATURES
from api.schedules import HOUSEKEEPING
from infra import opensearch, temporal
from infra.database import database_url
from infra.settings import Settings
from relevo.feature import Catalogue


@asynccontextmanager
async def temporary(base, *, clone=False, **overrides):
    """Settings for a new installation, whose database is empty or a clone of `base`'s."""
    name = f"t{secrets.token_hex(6)}"
    url = make_url(database_url(base))
    server = url.set(database="postgres").render_as_string(hide_password=False)
    own = url.set(database=name).render_as_string(hide_password=False)
    settings = Settings(**{**base.model_dump(), "installation": name, "database_url": own, **overrides})
    async with await psycopg.AsyncConnection.connect(server, autocommit=True) as postgres:
        await postgres.execute(f"CREATE DATABASE {name}" + (f" TEMPLATE {url.database}" if clone else ""))
        try:
            yield settings
        finally:
            await postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")
            async with opensearch.connect(base) as search:
                await search.indices.delete(index=f"{name}*")


def environment(settings):
    """The variables that give a process these settings."""
    values = settings.model_dump(exclude_defaults=True)
    return {
        f"RELEVO_{name.upper()}": value.get_secret_value() if isinstance(value, SecretStr) else str(value)
        for name, value in values.items()
    }


async def unschedule(settings):
    """A real server leaves schedules, which would go on firing in a Temporal that outlives the tests."""
    client = await temporal.connect(settings)
    declared = HOUSEKEEPING | Catalogue(FEATURES).schedules
    # The list lags behind what was just created.
    names = {f"{settings.installation}-{workflow.lower()}" for workflow in declared}
    names |= {one.id async for one in await client.list_schedules() if one.id.startswith(settings.installation)}
    for name in names:
        with suppress(RPCError):
            await client.get_schedule_handle(name).delete()
