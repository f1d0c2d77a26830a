import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel
from sqlalchemy import select, text, update

from api.composition import FEATURES
from infra.errors import Unavailable
from relevo.feature import Catalogue, Feature
from relevo.identity.tables import Organisation
from relevo.tools import rules
from relevo.tools.gate import Call, call_tool
from relevo.tools.tables import ToolCallRecord
from relevo.tools.tool import Tool, ToolClass


class Asked(BaseModel):
    name: str = ""
    note: str = ""
    rows: int = 1


class Row(BaseModel):
    name: str
    email: str


class Listed(BaseModel):
    total: int
    rows: list[Row]


async def rename(context, asked):
    await context.work.db.execute(update(Organisation).values(name=asked.name))
    if asked.name == "crash":
        raise RuntimeError("password=hunter2")
    if asked.name == "outage":
        await context.work.db.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))
    if asked.name == "malformed":
        return Listed.model_construct(total="many", rows=[])
    return Listed(total=asked.rows, rows=[Row(name=f"{asked.name}\u202e\U000e0041", email="a@b.c")] * asked.rows)


@pytest.fixture
def use(runtime, admin):
    guarded = {"unaudited": frozenset({"note"}), "private": frozenset({"email"})}
    tools = [Tool(kind.value, "", kind, "tools.try", Asked, Listed, rename, **guarded) for kind in ToolClass]
    runtime.catalogue = Catalogue([*FEATURES, Feature(tools=tuple(tools))])

    async def use(tool, arguments, actor=admin, **options):
        """The result, the audit row, and the name that the tool left behind."""
        written = arguments if isinstance(arguments, str) else json.dumps(arguments)
        async with runtime.work() as work:
            outcome = await call_tool(work, actor, Call(tool, written, "test", **options))
        async with runtime.work() as work:
            audit = await work.db.scalar(select(ToolCallRecord).order_by(ToolCallRecord.id.desc()).limit(1))
            return outcome.result, audit, await work.db.scalar(select(Organisation.name))

    return use


async def test_a_call_that_loses_the_database_is_left_to_be_made_again(use):
    with pytest.raises(Unavailable):
        await use("read", {"name": "outage"})


async def test_a_result_is_cleaned_and_capped_and_the_audit_keeps_neither_it_nor_private_arguments(use, admin):
    result, audit, _ = await use("read", {"name": "A\u200bna", "note": "mine"})
    assert result == {"total": 1, "rows": [{"name": "Ana"}]}
    assert (audit.person_id, audit.tool, audit.arguments, audit.outcome) == (admin.id, "read", {"name": "Ana"}, "ok")
    assert (await use("read", {}, for_model=False))[0]["rows"] == [{"name": "", "email": "a@b.c"}]

    result, _, _ = await use("read", {"name": "Ana", "rows": 10_000})
    assert 30_000 < rules.size(result) <= 40_000
    assert (result["total"], result["cut"]) == (10_000, {"rows": {"of": 10_000, "shown": len(result["rows"])}})


async def test_a_refused_or_failed_call_changes_nothing_and_is_audited(use, people):
    refusals = [
        ("read", {"name": "x"}, {"actor": await people.add()}, "forbidden"),
        ("read", {"name": "x"}, {"offered": ["search"]}, "not_found"),
        ("absent\x00", {}, {}, "not_found"),
        ("read", {"rows": "many"}, {}, "invalid_input"),
        ("read", {"name": "x", "notes": "mine"}, {}, "invalid_input"),
        ("read", "[1]", {}, "invalid_input"),
        ("read", '{"name":' + "[" * 500 + "]" * 500 + "}", {}, "invalid_input"),
        ("read", {"name": "x" * 70_000}, {}, "too_large"),
        ("notify", {"name": "x"}, {}, "forbidden"),
        ("change", {"name": "x"}, {}, "forbidden"),
        ("read", {"name": "crash"}, {}, "internal"),
        ("read", {"name": "malformed"}, {}, "internal"),
    ]
    for tool, arguments, options, code in refusals:
        result, audit, name = await use(tool, arguments, **options)
        assert (result["error"], audit.outcome, name) == (code, code, "Relevo")
        assert "hunter2" not in result["message"]
        assert "mine" not in json.dumps(audit.arguments)
    assert (await use("change", {"name": "Acme"}, confirmed=True))[2] == "Acme"


_LEAVES = st.integers(-(2**53), 2**53) | st.text("añ", max_size=20) | st.integers(0, 3000).map("ñ".__mul__)
_VALUES = st.recursive(_LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab", max_size=3), inner))


@given(st.dictionaries(st.text("abd", max_size=3), _VALUES), st.integers(50, 5000))
def test_fitting_only_drops_ends_and_says_so(result, limit):
    def is_start_of(part, whole):
        if isinstance(whole, dict):
            return part.keys() == whole.keys() and all(is_start_of(part[key], whole[key]) for key in whole)
        if isinstance(whole, list):
            return len(part) <= len(whole) and all(map(is_start_of, part, whole))
        return part == whole or (len(part) >= 200 and whole.startswith(part))

    fit = rules.fitted(result, limit)
    if rules.size(result) <= limit:
        assert fit == result
    elif fit is not None:
        assert rules.size(fit) <= limit
        assert fit.pop("cut")
        assert is_start_of(fit, result)
