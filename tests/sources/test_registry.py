"""A source's life through GraphQL and the command line, and what it may never point at."""

import asyncio
import logging
from dataclasses import replace

import psycopg
import pytest
from sqlalchemy import event, make_url, text, update

from infra.errors import Forbidden, NotFound
from infra.sql.login import parse_url
from relevo.identity.tables import Organisation
from relevo.sources.registry import register_source
from relevo.sources.service import open_source
from relevo.sqltools.service import save_draft
from tests.support.client import GraphQLFailure

SAVE = """mutation ($login: SqlLoginInput!, $replace: Boolean! = false, $zone: String) {
    saveSqlSource(code: "ERP", login: $login, replace: $replace, timeZone: $zone) { permission timeZone tls } }"""
LIST = "{ sqlSources { code name engine host port database username authority problem tools } }"
TEST = 'mutation { testSqlSource(code: "erp") { name problem } }'
DELETE = 'mutation { deleteSqlSource(code: "erp") }'


def login_input(url, **changes):
    login = parse_url(url)
    fields = {name: getattr(login, name) for name in ("host", "port", "database", "username", "password")}
    return {"engine": login.engine.upper(), **fields, **changes}


async def refused(call, code, match=None):
    with pytest.raises(GraphQLFailure, match=match) as failure:
        await call
    assert failure.value.code == code


async def opened(runtime, actor):
    async with runtime.work() as work:
        return await open_source(work, actor, "erp")


async def test_a_source_from_registration_to_deletion(runtime, api, admin, people, database, caplog):
    caplog.set_level(logging.DEBUG)
    await people.change(admin, language="en")
    database.execute("CREATE TABLE orders (id int)", f"GRANT INSERT ON orders TO {database.username}")
    login = login_input(database.url)
    await refused(api.graphql(SAVE, login=login), "invalid_input", r"INSERT ON \w+\.orders")
    database.execute(f"REVOKE INSERT ON orders FROM {database.username}")
    await refused(api.graphql(SAVE, login=login | {"password": "wrong"}), "invalid_input", "did not accept")
    await refused(api.graphql(SAVE, login=login, zone="Madrid"), "invalid_input", "no time zone")
    assert await api.graphql(LIST) == {"sqlSources": []}

    saved = await api.graphql(SAVE, login=login, zone="america/guatemala")
    assert saved["saveSqlSource"] == {
        "permission": "sources.erp.use",
        "timeZone": "America/Guatemala",
        "tls": "DISABLE",
    }
    await refused(api.graphql(SAVE, login=login), "conflict")
    assert [check["problem"] for check in (await api.graphql(TEST))["testSqlSource"]] == [None] * 4

    analyst, outsider = await people.add("sources.erp.use"), await people.outsider()
    first = await opened(runtime, analyst)
    assert await opened(runtime, admin) is first
    with pytest.raises(Forbidden):
        await opened(runtime, await people.add())
    with pytest.raises(NotFound):
        await opened(runtime, outsider)
    await refused((await api.acting_as(analyst)).graphql(LIST), "forbidden")
    await refused((await api.acting_as(outsider)).graphql(DELETE), "not_found")

    kept = login | {"password": None}
    await refused(api.graphql(SAVE, login=kept | {"host": "localhost"}, replace=True), "invalid_input", "Type the")
    await api.graphql(SAVE, login=kept, replace=True, zone="Europe/Madrid")
    assert (await opened(runtime, analyst)).time_zone == "Europe/Madrid"

    database.execute(f"GRANT DELETE ON orders TO {database.username}")
    checks = (await api.graphql(TEST))["testSqlSource"]
    assert [check["name"] for check in checks if check["problem"]] == ["read_only"]
    listed = await api.graphql(LIST)
    assert "DELETE ON" in listed["sqlSources"][0]["problem"]
    async with runtime.work() as work:
        stored = (
            await work.db.scalars(text("SELECT s::text || encode(sealed_password, 'escape') FROM sources s"))
        ).all()
        logged = (await work.db.scalars(text("SELECT a::text FROM audit_entries a WHERE action LIKE 'source.%'"))).all()
    assert len(logged) == 4
    assert database.password not in f"{listed} {stored} {logged} {caplog.text}"

    await api.graphql(DELETE)
    assert not (await people.find(analyst.id)).can("sources.erp.use")
    with pytest.raises(NotFound):
        await opened(runtime, admin)


async def test_opening_a_source_costs_one_statement(runtime, admin, postgres):
    await postgres.register(runtime, admin)
    statements = []
    event.listen(runtime.engine.sync_engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    await opened(runtime, admin)
    assert len(statements) == 1


async def test_relevos_own_server_needs_leave_and_its_own_database_is_never_a_source(runtime, admin, people, postgres):
    async def register(actor, login):
        async with runtime.work() as work:
            return await register_source(work, actor, "erp", login)

    async def allow(hosts):
        async with runtime.work() as work:
            await work.db.execute(update(Organisation).values(allowed_hosts=hosts))

    own, login = parse_url(runtime.settings.database_url.get_secret_value()), parse_url(postgres.url)
    tenant = await people.outsider()
    with pytest.raises(Forbidden):
        await register(tenant, login)
    await allow([login.host])
    await register(tenant, login)
    await allow([])
    with pytest.raises(Forbidden):
        await (await opened(runtime, tenant)).tables()

    for forbidden in (own, replace(own, database=login.database), replace(login, database=own.database)):
        with pytest.raises(Forbidden, match="own database"):
            await register(admin, forbidden)
    with pytest.raises(psycopg.OperationalError, match="permission denied for database"):
        psycopg.connect(make_url(postgres.url).set(database=own.database).render_as_string(hide_password=False))


async def test_relevos_database_is_known_by_its_content_under_any_name(template, postgres):
    """The reader here skips the check of names, as a proxy or a restored copy would."""
    with pytest.raises(Forbidden, match="own database"):
        await postgres.reader(url=template.database_url.get_secret_value()).tables()


async def test_the_commands(runtime, admin, processes, postgres):
    add = ("source", "add", "erp", "--url", postgres.url.replace(f":{postgres.password}", ""), "--password-stdin")
    added = await processes.run(*add, "--json", input=f"{postgres.password}\r\n")
    assert (added.json["permission"], added.json["database"]) == ("sources.erp.use", postgres.name)
    async with runtime.work() as work:
        await save_draft(work, admin, {"name": "late_orders", "source": "erp"})

    listed, tested, kept = await asyncio.gather(
        processes.run("source", "list"),
        processes.run("source", "test", "erp", "--json"),
        processes.run("source", "delete", "erp"),
    )

    assert "late_orders" in listed.out
    assert postgres.password not in added.out + listed.out
    assert tested.json["ok"]
    assert (kept.code, "late_orders" in kept.err) == (1, True)
    assert (await processes.run("source", "delete", "erp", "--yes", "--json")).json["deleted"]
