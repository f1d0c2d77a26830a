from pathlib import Path

from schema.root import schema


def test_the_committed_sdl_is_current():
    committed = (Path(__file__).parents[1] / "schema" / "schema.graphql").read_text()
    assert committed.strip() == schema.as_str(), "Run: python -m schema.root > schema/schema.graphql"
