"""Awkward values, read from real servers, come out exact and as JSON."""

import json
import time
from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import column, select, table

from infra.sql.types import Column, Kind
from infra.sql.values import converter, json_type

AN_ID = "0b7e5c1a-3d42-4f68-9a10-5c2e8d7f6b01"
BOTH = [
    ("bigint", "9007199254741001", "9007199254741001"),
    ("integer", "-2147483648", -2147483648),
    ("decimal(19,2)", "12345678901234567.89", "12345678901234567.89"),
    ("decimal(15,2)", "9999999999999.99", 9999999999999.99),
    ("decimal(9,0)", "120", 120),
    ("double precision", "0.1", 0.1),
    ("date", "'2028-02-29'", "2028-02-29"),
    ("time", "'08:30:00'", "08:30:00"),
    ("varchar(20)", "'añil 100% 🙂'", "añil 100% 🙂"),
]
POSTGRES = [
    ("numeric", "'NaN'", "NaN"),
    ("numeric", "0.00000000000000000001", "0.00000000000000000001"),
    ("numeric(3,-20)", "1e22", "10000000000000000000000"),
    ("uuid", f"'{AN_ID}'", AN_ID),
    ("uuid[]", f"'{{{AN_ID},NULL}}'", [AN_ID, None]),
    ("bigint[]", "'{{9007199254741001},{2}}'", [["9007199254741001"], ["2"]]),
    ("text[]", """ARRAY['a,"b', 'NULL']""", ['a,"b', "NULL"]),
    ("bytea", r"'\x00fffe'", "0x00fffe"),
    ("bytea", "repeat('x', 5000)::bytea", "<5000 bytes>"),
    ("interval", "'1 month 2 days'", "P1M2D"),
    ("interval", "'-90 minutes'", "PT-1H-30M"),
    ("timestamp", "'2026-06-30 23:30'", "2026-06-30T23:30:00"),
    ("timestamptz", "'2026-07-01 05:30+00'", "2026-06-30T23:30:00-06:00"),
    ("timestamptz", "'infinity'", "infinity"),
    ("date", "'0044-03-15 BC'", "0044-03-15 BC"),
    ("jsonb", """'{"id": 9007199254741001}'""", '{"id": 9007199254741001}'),
    ("boolean", "false", False),
    ("real", "0.1", 0.1),
    ("inet", "'192.0.2.1'", "192.0.2.1"),
    ("mood", "'late'", "late"),
    ("price", "1.5", 1.5),
]
MYSQL = [
    ("bigint unsigned", "18446744073709551615", "18446744073709551615"),
    ("decimal(15,2) unsigned", "1.10", 1.1),
    ("decimal(16,2) unsigned", "1.10", "1.10"),
    ("varbinary(9)", "x'00fffe'", "0x00fffe"),
    ("time", "'37:30:00'", "37:30:00"),
    ("time", "'-01:30:00'", "-01:30:00"),
    ("datetime", "'2026-06-30 23:30'", "2026-06-30T23:30:00"),
    ("timestamp null", "FROM_UNIXTIME(1782883800)", "2026-06-30T23:30:00-06:00"),
    ("bit(1)", "1", True),
    ("bit(12)", "258", "258"),
    ("boolean", "2", 2),
    ("year", "2026", 2026),
    ("enum('on time','late')", "'late'", "late"),
    ("text character set latin1", "'cañón €'", "cañón €"),
]


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


async def test_every_kind_of_value_arrives_exact_and_as_the_catalogue_says(database, in_tokyo):
    cases = BOTH + (POSTGRES if database.engine_kind == "postgres" else MYSQL)
    if database.engine_kind == "postgres":
        database.execute("CREATE TYPE mood AS ENUM ('on time', 'late')", "CREATE DOMAIN price AS numeric(6,2)")
    database.execute(
        f"CREATE TABLE odd (id int, {', '.join(f'c{n} {case[0]}' for n, case in enumerate(cases))})",
        f"INSERT INTO odd VALUES (1, {', '.join(case[1] for case in cases)})",
        "INSERT INTO odd (id) VALUES (2)",
    )
    reader = database.reader("America/Guatemala")

    result = await reader.read(lambda session: session.rows("SELECT * FROM odd ORDER BY id", 10))

    assert result.rows == [[1, *(case[2] for case in cases)], [2, *[None] * len(cases)]]
    assert json.loads(json.dumps(result.rows, allow_nan=False)) == result.rows
    listed = (await reader.table("odd")).columns
    assert [(c.kind, c.precision, c.scale) for c in listed] == [(c.kind, c.precision, c.scale) for c in result.columns]
    assert [c.choices for c in listed if c.choices] == [("on time", "late")]


async def test_exact_values_work_as_filters(database):
    postgres = database.engine_kind == "postgres"
    database.execute(
        f"CREATE TABLE t (id bigint, total decimal(19,2), code {'uuid' if postgres else 'char(36)'}, "
        f"at {'timestamptz' if postgres else 'timestamp'}, note varchar(20))",
        f"INSERT INTO t VALUES (9007199254741001, 12345678901234567.89, '{AN_ID}', "
        f"{'to_timestamp' if postgres else 'FROM_UNIXTIME'}(1782883800), '50% o''clock')",
    )
    t = table("t", *map(column, ["id", "total", "code", "at", "note"]))
    exact = [
        t.c.total == Decimal("12345678901234567.89"),
        t.c.code == UUID(AN_ID),
        t.c.at == datetime(2026, 7, 1, 5, 30, tzinfo=UTC),
        t.c.note.in_(["50% o'clock", "\\"]),
    ]

    def count(session, number):
        return len(session.rows(select(t.c.id % 2).where(t.c.id == number, *exact), 5).rows)

    reader = database.reader("Europe/Madrid")
    assert await reader.read(lambda s: (count(s, 9007199254741001), count(s, 9007199254741000))) == (1, 0)


async def test_impossible_dates_become_null_and_are_counted(mysql):
    mysql.execute(
        "SET sql_mode = ''",
        "CREATE TABLE deliveries (id int, day date)",
        "INSERT INTO deliveries VALUES (1, '0000-00-00'), (2, '2026-05-00'), (3, '2026-05-04')",
    )
    result = await mysql.reader().read(lambda session: session.rows("SELECT * FROM deliveries ORDER BY id", 10))
    assert (result.rows, result.unreadable) == ([[1, None], [2, None], [3, "2026-05-04"]], {"day": 2})


async def test_numbers_that_json_lacks_become_null_and_are_counted(postgres):
    sql = "SELECT 'NaN'::numeric(6,2) AS a, 'Infinity'::float8 AS b, 7 AS c"
    result = await postgres.reader().read(lambda session: session.rows(sql, 1))
    assert (result.rows, result.unreadable) == ([[None, None, 7]], {"a": 1, "b": 1})


@given(st.data(), st.integers(1, 30))
def test_a_decimal_comes_back_from_json_unchanged(data, precision):
    scale = data.draw(st.integers(0, precision))
    value = Decimal(f"{data.draw(st.integers(-(10**precision) + 1, 10**precision - 1))}e-{scale}")
    declared = Column("amount", Kind.DECIMAL, precision, scale)
    sent = json.dumps(converter(declared, UTC, UTC)(format(value, "f").encode()))
    read_as_javascript_does = json.loads(sent, parse_int=float)
    assert Decimal(str(read_as_javascript_does)) == value
    assert isinstance(read_as_javascript_does, str) == (json_type(declared) == "string") == (precision > 15)


@pytest.mark.parametrize(
    ("declared", "raw"),
    [(Column("n", Kind.INTEGER), b"9007199254741001"), (Column("n", Kind.DECIMAL, 9, 2), b"12345678901234567.89")],
)
def test_a_value_that_outgrew_its_declared_type_is_never_rounded(declared, raw):
    with pytest.raises(ValueError, match="round"):
        converter(declared, ZoneInfo("UTC"), UTC)(raw)
