"""A new table or a new kind of stored file must say who exports it and how it is erased."""

from collections import Counter
from importlib import import_module

import pytest

from api.composition import FEATURES
from infra.database import Base
from relevo.privacy.exporting import exported_columns
from relevo.privacy.holdings import Owner
from relevo.privacy.ownership import owned
from relevo.privacy.pseudonyms import disguiser
from tests.support.processes import ROOT

HOLDINGS = [feature.holdings for feature in FEATURES if feature.holdings]
TABLES = Base.metadata.tables
NOBODYS = {"signing_keys", "push_keys", "tallies", "oauth_clients", "embedding_models", "erasure_leftovers"}


def test_each_table_is_named_once_in_a_features_holdings():
    named = Counter(name for one in HOLDINGS for name in (*one.open, *one.private, *one.unexported))
    assert named == Counter(list(TABLES))
    assert {name for one in HOLDINGS for name in (*one.kept, *one.about, *one.shown)} <= set(TABLES)


def test_foreign_keys_lead_from_each_row_to_its_owner():
    assert {name for name, table in TABLES.items() if owned(table, Owner(1)) is None} == NOBODYS
    assert [name for one in HOLDINGS for name in one.private if owned(TABLES[name], Owner(1, 1)) is None] == []
    for table in TABLES.values():
        for key in table.foreign_keys:
            assert key.column.table.name != "people" or key.ondelete, f"{key.parent} would stop an erasure"


def test_no_export_has_a_credential():
    exported = {str(c) for one in HOLDINGS for name in one.open + one.private for c in exported_columns(TABLES[name])}
    suspect = {name for name in exported if any(word in name.partition(".")[2] for word in ("pass", "key", "token"))}
    assert suspect - {name for name in suspect if name.endswith("_tokens")} == {
        *("documents.passages", "actions.call_key", "notices.key"),
        *("memoir_entries.place_key", "memoir_entries.people_keys"),
    }


def test_whatever_stores_a_file_uses_a_declared_prefix():
    """By the constants that the module, or its feature's tables, can see."""
    declared = {files.prefix for one in HOLDINGS for files in one.files}
    storing = [path for path in (ROOT / "relevo").rglob("*.py") if "storage.put(" in path.read_text()]
    for path in storing:
        if path.parent.name != "backup":
            module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
            tables = vars(import_module(f"{module.__package__}.tables")) if path.with_name("tables.py").exists() else {}
            seen = [value for value in (vars(module) | tables).values() if isinstance(value, str)]
            prefixes = {value for value in seen if value.endswith("/")}
            assert prefixes and prefixes <= declared, f"Add the files of {path} to its feature's holdings"
    assert len(storing) > 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("To Ana@acme.es, eva@acme.es.", "To X, eva@acme.es."),
        ("mariana@acme.es luz.ana@acme.es ana@acme.es.org", "mariana@acme.es luz.ana@acme.es ana@acme.es.org"),
        ({"ana@acme.es": ["Ana", "Anabel", 1, None]}, {"X": ["X", "Anabel", 1, None]}),
    ],
)
def test_a_pseudonym_replaces_nobody_else(text, expected):
    assert disguiser({"ana@acme.es"}, {"Ana"}, "X")(text) == expected
