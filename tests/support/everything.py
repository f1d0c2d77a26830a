"""An organisation with something in every table. Its private text holds SECRET, and its identifiers don't."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from uuid import UUID, uuid4

from sqlalchemy import JSON, insert, select, update

from api.worker import running
from infra.database import Base
from infra.temporal import Queue
from relevo.documents.drafts import read_draft
from relevo.documents.jobs import follow_jobs
from relevo.documents.submission import submit_one
from relevo.identity.tables import Organisation, Person
from relevo.outbox.service import sweep
from relevo.packs.switching import switch_pack
from tests.support.scripted_model import call, say

SECRET = "zarzamora"
NAME = "acme"
_IDENTIFIERS = {"id", "code", "name", "model"}
# One id for every made-up row, so that a single guess names a row of each table.
_MADE_UP = uuid4()
_LATER = datetime.now(UTC) + timedelta(days=1)
_VALUES = {int: 1, float: 1, bool: True, Decimal: 1, bytes: b"", date: _LATER.date(), datetime: _LATER, list: []}


async def switch_packs_on(runtime, admin):
    async with runtime.work() as work:
        for pack in runtime.catalogue.packs:
            await switch_pack(work, admin, pack, on=True)


async def fill_organisation(runtime, admin, api, model):
    """Documents and chat go through the product. Each table that is still empty then gets a made-up row."""
    await switch_packs_on(runtime, admin)
    model.script(call("search", query=SECRET), say(f"Es {SECRET}."))
    save = f'mutation($url: String!) {{ saveProvider(name: "{SECRET}", profile: "generic", url: $url) {{ id }} }}'
    provider = (await api.graphql(save, url=model.url))["saveProvider"]["id"]
    await api.graphql(f'mutation {{ chooseModel(providerId: "{provider}", model: "{SECRET}") {{ model }} }}')
    async with running(runtime, list(Queue), drain=0):
        async with runtime.work() as work:
            await work.db.execute(update(Organisation).values(name=SECRET))
            await work.db.execute(update(Person).values(name=SECRET))
            draft = read_draft("a.md", f"# {SECRET}\n\nSobre {NAME} y {SECRET}.".encode(), area="general", code=NAME)
            job = await submit_one(work, admin, draft)
        async for _ in follow_jobs(runtime, admin, [job.job_id]):
            pass
        turn = (await api.post("/chat/send", {"message": SECRET})).json()["data"]["turn_id"]
        await (await runtime.temporal()).get_workflow_handle(turn).result()
    await api.graphql(f'mutation {{ rateTurn(id: "{turn}", stars: 1, reason: "{SECRET}", share: true) {{ id }} }}')
    await sweep(runtime)
    async with runtime.work() as work:
        for table in Base.metadata.sorted_tables:
            if table.name != "outbox" and not (await work.db.execute(select(table).limit(1))).first():
                row = {column.name: await _value(work, column) for column in table.c if _needs_value(column)}
                await work.db.execute(insert(table).values(row))


def _needs_value(column):
    return column.foreign_keys or not (column.nullable or column.server_default is not None)


async def _value(work, column):
    for key in column.foreign_keys:
        return await work.db.scalar(select(key.column).order_by(key.column).limit(1))
    if isinstance(column.type, JSON):
        return []
    if column.type.python_type is str:
        return NAME if column.name in _IDENTIFIERS else SECRET
    return _MADE_UP if column.type.python_type is UUID else _VALUES[column.type.python_type]
