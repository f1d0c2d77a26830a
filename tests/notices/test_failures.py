"""Whoever owns a thing hears once that it fails, and again only if it fails after working."""

from contextlib import suppress
from datetime import timedelta

import pytest
from sqlalchemy import update

from infra.errors import RelevoError, Unavailable
from infra.models.types import Message
from relevo.notices.tables import Incident
from relevo.sqltools import rechecks
from relevo.usage.metering import complete
from tests.notices.office import inbox
from tests.sqltools.builder import Builder
from tests.support.scripted_model import fail, say
from tests.syncs.conftest import Keeper


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


async def test_a_tool_a_sync_and_a_model(postgres, runtime, admin, people, api, worker, model, tmp_path):
    async def subjects(client=api):
        return [notice["subject"] for notice in await inbox(client)]

    postgres.execute("CREATE TABLE stock (id int PRIMARY KEY, units int)", "INSERT INTO stock VALUES (1, 5)")
    await postgres.register(runtime, admin)
    author = await people.add("tools.manage", "sources.erp.use")
    builder = Builder(await api.acting_as(author))
    versions = [(await builder.publish(name=name, table="stock"))["id"] for name in ("stock", "other")]
    for kind, told in [("numeric(9,2)", 1), ("numeric(9,3)", 1), ("int", 1), ("numeric(9,2)", 2)]:
        postgres.execute(f"ALTER TABLE stock ALTER units TYPE {kind}")
        await rechecks.recheck(runtime, versions[0])
        assert await subjects(builder.api) == ["The tool stock needs a review"] * told
    await people.change(author, is_active=False)
    async with runtime.work() as work:
        for version in versions * 2:
            await rechecks.flag(work, version, Unavailable("The source is not answering."))
    assert await subjects() == ["Tools on the source erp could not be checked"]

    keeper, folder = Keeper(runtime, admin), tmp_path / "shared"
    folder.mkdir()
    sync = await keeper.add(folder)
    for change, told in [(folder.rmdir, 1), (lambda: None, 1), (folder.mkdir, 1), (folder.rmdir, 2)]:
        change()
        await keeper.run(sync)
        assert (await subjects()).count(f"The sync of {folder} is failing") == told

    async def told_after(*replies):
        for reply in replies:
            model.script(reply)
            with suppress(RelevoError):
                await complete(runtime, admin, [Message("user", "Hola")], "test")
        async with runtime.work() as work:
            await work.db.execute(update(Incident).values(began_at=Incident.began_at - timedelta(minutes=3)))
        return (await subjects()).count("The model scripted is not answering")

    down = fail(503, "Overloaded")
    rounds = [[down, down], [say("Hola"), down], [down, down], [down], [say("Hola"), down], [down]]
    assert [await told_after(*replies) for replies in rounds] == [0, 0, 1, 1, 1, 2]
