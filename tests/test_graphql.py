from pathlib import Path

import pytest
from graphql import build_client_schema, get_introspection_query
from sqlalchemy import text

from schema.root import schema
from tests.support.client import GraphQLFailure


def test_the_committed_sdl_is_current():
    committed = (Path(__file__).parents[1] / "schema" / "schema.graphql").read_text()
    assert committed.strip() == schema.as_str(), "Run: python -m schema.root > schema/schema.graphql"


async def test_tools_can_read_the_schema(api):
    assert "sendMessage" in build_client_schema(await api.graphql(get_introspection_query())).mutation_type.fields


async def test_documents_past_the_limits_are_refused(api):
    aliased = " ".join(f"a{number}: me {{ id }}" for number in range(16))
    documents = {
        "depth": "{ me " + "{ organisation " * 11 + "{ id }" + " }" * 12,
        "aliases": f"{{ {aliased} }}",
        "tokens": "{ " + "hasModel " * 2000 + "}",
        "Cannot query": "{ secrets }",
        "Syntax|nest": "{ a " * 600 + "}" * 600,
    }
    for cause, document in documents.items():
        errors = (await api.post("/graphql", {"query": document})).json()["errors"]
        assert {error["extensions"]["code"] for error in errors} == {"invalid_input"}
        assert any(word in error["message"] for error in errors for word in cause.split("|")), errors


async def test_an_unknown_error_is_masked_and_logged(api, runtime, caplog):
    async with runtime.work() as work:
        await work.db.execute(text("ALTER TABLE plans RENAME TO zarzamora"))
    with pytest.raises(GraphQLFailure, match=r"^Something went wrong inside Relevo\.") as failure:
        await api.graphql("{ plans { id } }")
    assert failure.value.code == "internal"
    assert 'relation "plans" does not exist' in caplog.text
