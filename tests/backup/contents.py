"""All that an installation holds, to compare or to search."""

from sqlalchemy import text

from infra.database import Base


async def rows_of(runtime):
    async with runtime.work() as work:
        return {
            name: list(await work.db.scalars(text(f"SELECT to_jsonb(t) FROM {name} t ORDER BY 1")))
            for name in Base.metadata.tables
        }


async def objects_of(runtime):
    return {key: await runtime.storage.get(key) for key in await runtime.storage.written()}


async def indexed(runtime):
    """Entries in all the indexes."""
    indexes = f"{runtime.settings.installation}-*"
    await runtime.opensearch.indices.refresh(index=indexes)
    return (await runtime.opensearch.count(index=indexes))["count"]
