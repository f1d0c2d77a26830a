"""A tool from its first draft to its deletion, and who may do what on the way."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from api.worker import running
from infra.temporal import Queue
from relevo import housekeeping
from relevo.outbox.service import sweep
from relevo.sources.registry import delete_source
from relevo.sqltools.service import tools_of_source
from relevo.sqltools.tables import ToolVersion
from relevo.tools.gate import own_tools
from relevo.tools.tables import ToolCallRecord
from tests.sqltools import shop
from tests.sqltools.builder import TABLE, VERSION, Builder
from tests.support.client import GraphQLFailure

USE = "sources.erp.use"


async def test_the_wizard_builds_publishes_and_rolls_back(erp, builder, admin, call):
    assert [source["code"] for source in await builder.do("query toolSources", "code")] == ["erp"]
    listed = await builder.do("query catalogueTables", "tables { name }", source="erp", named="ER")
    assert listed["tables"] == [{"name": "customers"}, {"name": "orders"}]
    entry = await builder.do("query catalogueTable", "joins { table { name } via many }", source="erp", name="orders")
    assert [(join["table"]["name"], join["many"]) for join in entry["joins"]] == [("customers", False), ("items", True)]

    proposal = await builder.do("mutation proposeTool", "definition byModel", source="erp", table="orders")
    draft = proposal["definition"]
    assert not proposal["byModel"]
    assert {"column": "due", "op": "between"} in draft["filters"]
    preview = f"problems {{ path message }} sql table {{ {TABLE} }}"
    seen = await builder.do("query previewTool", preview, definition=draft, arguments={"status_contains": "OPEN"})
    assert seen["table"]["rowCount"] == sum(order["status"] == "open" for order in shop.ROWS["orders"])
    assert "OPEN" not in seen["sql"]
    wrong = await builder.do("query previewTool", preview, definition=draft | {"columns": ["id", "amuont"]})
    assert [problem["path"] for problem in wrong["problems"]] == ["columns.1"]

    await builder.do("mutation saveToolDraft", "name", definition=draft, new=True)
    with pytest.raises(GraphQLFailure, match="orders"):
        await builder.do("mutation saveToolDraft", "name", definition=draft, new=True)
    assert (await builder.do("mutation tryTool", "table { rowCount }", name="orders"))["table"]["rowCount"] == 80
    assert (await call(admin, "orders"))["error"] == "not_found"

    first = (await builder.progress(await builder.do("mutation publishTool", VERSION, name="orders")))[-1]
    assert (first["number"], first["status"], first["authorName"], len(first["checks"])) == (1, "PASSED", "Admin", 6)
    assert (await builder.do("mutation publishTool", "number", name="orders"))["number"] == 1
    assert (await builder.do("query sqlTool", "hasChanges", name="orders")) == {"hasChanges": False}

    refused = await builder.apply(name="orders", table="orders", joins="items", totals="sum(amount)")
    assert (refused["number"], refused["status"]) == (2, "FAILED")
    assert "80" in refused["failure"]
    assert (await call(admin, "orders"))["row_count"] == 80
    await builder.publish(name="orders", table="customers")
    assert (await call(admin, "orders"))["row_count"] == 12
    with pytest.raises(GraphQLFailure):
        await builder.do("mutation rollBackTool", "name", name="orders", version=2)
    back = await builder.do("mutation rollBackTool", "published { number } hasChanges", name="orders", version=1)
    assert back == {"published": {"number": 1}, "hasChanges": True}
    assert (await call(admin, "orders"))["row_count"] == 80
    versions = await builder.do("query toolVersions", "nodes { number }", name="orders")
    assert [version["number"] for version in versions["nodes"]] == [3, 2, 1]

    exported = await builder.do("query exportTools")
    assert await builder.do("query definitionsFromYaml", text=exported) == [draft]
    await builder.do("mutation unpublishTool", "name", name="orders")
    assert (await call(admin, "orders"))["error"] == "not_found"
    assert await builder.do("mutation deleteTool", name="orders")
    assert (await builder.do("query sqlTools", "nodes { name }"))["nodes"] == []


async def test_a_tool_needs_its_source_and_stays_in_its_organisation(erp, builder, api, runtime, admin, people, call):
    await builder.publish(table="customers", filters=["city", {"column": "id", "op": "at_most", "name": "json"}])
    user, stranger, outsider = await people.add(USE), await people.add(), await people.outsider()
    assert (await call(user, "probe", {"json": 2, "city": None}))["row_count"] == 2
    assert (await call(user, "probe", {"ciudad": "avila"}))["error"] == "invalid_input"
    assert (await call(user, "probe", offered=["search"]))["error"] == "not_found"
    for other in (stranger, outsider):
        assert (await call(other, "probe"))["error"] == "not_found"
        assert (await call(other, "run_capability", {"name": "probe"}))["error"] == "not_found"
        assert await call(other, "find_capability", {"query": "probe"}) == {"capabilities": []}
    assert (await call(admin, "run_capability", {"name": "search", "arguments": {"query": "x"}}))[
        "error"
    ] == "not_found"
    async with runtime.work() as work:
        [tool] = await own_tools(work, user)
        audited = await work.db.scalar(select(ToolCallRecord.arguments).where(ToolCallRecord.person_id == user.id))
    assert audited == {"json": 2, "city": None}
    assert tool.output_schema["properties"]["rows"]["items"]["properties"]["credit"]["type"] == ["number", "null"]

    for actor in (user, await people.add("tools.manage"), outsider):
        other = Builder(await api.acting_as(actor))
        for operation, selection, arguments in [
            ("query sqlTool", "name", {"name": "probe"}),
            ("query catalogueTables", "matching", {"source": "erp"}),
            ("query previewTool", "sql", {"definition": shop.definition(table="orders")}),
            ("mutation saveToolDraft", "name", {"definition": shop.definition(table="orders")}),
            ("mutation deleteTool", "", {"name": "probe"}),
        ]:
            with pytest.raises(GraphQLFailure) as failure:
                await other.do(operation, selection, **arguments)
            assert failure.value.code in ("forbidden", "not_found")
    with pytest.raises(GraphQLFailure, match="search"):
        await builder.apply(name="search", table="orders")


async def test_a_cut_result_keeps_exact_totals_and_its_file_keeps_the_row_scope(
    postgres, builder, runtime, admin, people, call
):
    postgres.execute(
        "CREATE TABLE sales (id int PRIMARY KEY, seller text, day date, amount numeric(8,2), note text)",
        "INSERT INTO sales SELECT n, 'person' || n % 2 + 1 || '@example.com', DATE '2026-01-01' + n % 300, 0.01, "
        "'=1+' || n FROM generate_series(1, 6000) n",
    )
    await postgres.register(runtime, admin)
    await builder.publish(table="sales", columns=["id", "day", "note"], totals="sum(amount)", scope="seller")
    seller = await people.add(USE)

    result = await call(seller, "probe")
    assert 30_000 < len(json.dumps(result, separators=(",", ":"))) <= 40_000
    assert (result["row_count"], result["totals"]) == (3000, {"sum_amount": 30})
    assert result["cut"] == {"rows": {"of": 3000, "shown": len(result["rows"])}}
    assert f"{len(result['rows'])}" in " ".join(result["notes"])
    rows, totals, *_ = (await builder.sheets(result["excel_url"])).values()
    assert [row[0] for row in rows[1:]] == list(range(2, 6001, 2))
    assert (rows[1][1].date().isoformat(), rows[1][2], totals[1]) == ("2026-01-03", "=1+2", (30,))

    roomy = await call(seller, "probe", result_bytes=250_000)
    assert (len(roomy["rows"]), roomy["cut"], roomy["excel_url"]) == (3000, {}, None)
    assert (await call(admin, "probe"))["rows"] == []


async def test_the_night_flags_drift_and_write_rights(postgres, builder, runtime, admin, call):
    postgres.execute("CREATE TABLE stock (id int PRIMARY KEY, units int)", "INSERT INTO stock VALUES (1, 5)")
    source = await postgres.register(runtime, admin)
    await builder.publish(table="stock")
    clock = datetime.now(UTC)
    assert await housekeeping.expire(runtime, "nightly tool checks", clock) == 0

    async def problem_after_a_night(*changes):
        nonlocal clock
        postgres.execute(*changes, "SELECT 1")
        clock += timedelta(days=1, hours=2)
        await runtime.settled()
        known = set(started)
        assert await housekeeping.expire(runtime, "nightly tool checks", clock) == 1
        await runtime.settled()
        for id in set(started) - known:
            await client.get_workflow_handle(id).result()
        return (await builder.do("query sqlTool", "problem", name="probe"))["problem"]

    client, started = await runtime.temporal(), []
    start = client.start_workflow
    client.start_workflow = lambda *given, **options: started.append(options["id"]) or start(*given, **options)

    assert await problem_after_a_night("ALTER TABLE stock ADD note text") is None
    assert "stock.units" in await problem_after_a_night("ALTER TABLE stock ALTER units TYPE numeric(9,2)")
    assert (await call(admin, "probe"))["notes"]
    await builder.publish(table="stock")
    assert (await call(admin, "probe"))["notes"] == []
    await postgres.register(runtime, admin, replace=True, time_zone="Asia/Tokyo")
    assert (await call(admin, "probe"))["time_zone"] == "Asia/Tokyo"
    assert "INSERT" in await problem_after_a_night(f"GRANT INSERT ON stock TO {postgres.username}")
    assert await problem_after_a_night(f"REVOKE INSERT ON stock FROM {postgres.username}") is None

    async with runtime.work() as work:
        assert await tools_of_source(work, source.id) == ["probe"]
        await delete_source(work, admin, "erp")
    await postgres.register(runtime, admin)
    assert (await call(admin, "probe"))["error"] == "not_found"
    assert "erp" in await problem_after_a_night()
    assert (await builder.publish(table="stock"))["number"] == 3
    assert (await call(admin, "probe"))["row_count"] == 1


async def test_publishing_ends_even_when_its_workflow_is_lost(erp, api, runtime):
    builder = Builder(api)
    [version] = await builder.do("mutation applyTools", "id", text=json.dumps(shop.definition(table="orders")))
    await runtime.settled()
    later = datetime.now(UTC) + timedelta(minutes=5)
    await sweep(runtime)
    assert await housekeeping.expire(runtime, "lost tool checks", later) == 0
    async with runtime.work() as work:
        workflow_id = await work.db.scalar(select(ToolVersion.workflow_id))
    await (await runtime.temporal()).get_workflow_handle(str(workflow_id)).terminate()
    assert await housekeeping.expire(runtime, "lost tool checks", later) == 1
    assert [update["status"] for update in await builder.progress(version)] == ["FAILED"]


async def test_a_waiting_version_respects_what_happened_meanwhile(erp, api, runtime, admin, people, call):
    author = await people.add("tools.manage", USE)
    builder, other = Builder(api), Builder(await api.acting_as(author))

    async def start(who, **parts):
        return (await who.do("mutation applyTools", "id", text=json.dumps(shop.definition(**parts))))[0]

    versions = [
        await start(builder, name="twice", table="orders"),
        await start(builder, name="twice", table="customers"),
        await start(builder, name="withdrawn", table="orders"),
        await start(other, name="demoted", table="orders"),
    ]
    await builder.do("mutation unpublishTool", "name", name="withdrawn")
    await people.change(author, is_active=False)
    async with running(runtime, [Queue.BACKGROUND], drain=0):
        assert [(await builder.progress(version))[-1]["status"] for version in versions] == ["PASSED"] * 3 + ["FAILED"]
    assert (await call(admin, "twice"))["row_count"] == 12
    assert [(await call(admin, name))["error"] for name in ("withdrawn", "demoted")] == ["not_found"] * 2


async def test_the_commands(erp, worker, processes, tmp_path):
    file = tmp_path / "tool.yaml"
    file.write_text("name: clients\ndescription: Our clients\nsource: ERP\ntable: Customers\nfilters: [city]\n")
    assert (await processes.run("tool", "apply", file, "--json")).json["status"] == "published"
    ran = await processes.run("tool", "run", "clients", "--args", '{"city": "avila"}', "--json")
    assert [row["id"] for row in ran.json["rows"]] == [c["id"] for c in shop.ROWS["customers"] if c["city"] == "avila"]
    assert (await processes.run("tool", "run", "clients")).out.split()[:4] == ["Id", "City", "Seller", "Credit"]
    assert [tool["version"] for tool in (await processes.run("tool", "list", "--json")).json] == [1]
    assert (await processes.run("tool", "export")).out.startswith("name: clients\n")
    file.write_text("name: bad\ndescription: x\nsource: erp\ntable: orders\njoins: items\ntotals: sum(amount)\n")
    refused = await processes.run("tool", "apply", file, "--json")
    assert (refused.code, refused.out) == (1, "")
    assert "bad was not published. sum_amount would be inflated" in refused.err
