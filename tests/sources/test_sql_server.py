"""As much of SQL Server as can be checked with no server: what the driver is sent, and what becomes of its values."""

import sys
from datetime import UTC, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
import sqlglot
from sqlalchemy import column, select, table

from infra.errors import Invalid
from infra.sql.login import Login
from infra.sql.mssql import catalogue, rights
from infra.sql.mssql.connection import connect, connection_string
from infra.sql.mssql.kinds import printed, result_column
from infra.sql.mssql.link import MssqlLink
from infra.sql.values import converter
from relevo.demo.database_loading import schema_statements

LOGIN = Login("mssql", "erp.example", 1433, "ventas", "lector", "a};Server={other")


def test_a_password_cannot_add_an_option_and_the_certificate_is_checked_by_name():
    assert connection_string(LOGIN, "192.0.2.7") == (
        "Server={tcp:192.0.2.7,1433};Database={ventas};UID={lector};PWD={a}};Server={other};Encrypt={yes};"
        "TrustServerCertificate={no};HostnameInCertificate={erp.example};ConnectRetryCount={0}"
    )


def test_a_missing_driver_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "mssql_python", None)
    with pytest.raises(Invalid, match="sqlserver"):
        connect(LOGIN, "127.0.0.1")


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (9007199254741001, -5, "9007199254741001"),
        (7, 4, 7),
        (Decimal("1E-10"), 3, "0.0000000001"),
        (False, -7, False),
        (datetime.fromisoformat("2026-06-30 23:30"), 93, "2026-06-30T23:30:00"),
        (datetime(2026, 7, 1, 7, 30, tzinfo=timezone(timedelta(hours=2))), -155, "2026-06-30T23:30:00-06:00"),
        (time(8, 30), -154, "08:30:00"),
        (UUID(int=10), -11, "00000000-0000-0000-0000-00000000000a"),
        (b"\x00\xff\xfe", -3, "0x00fffe"),
    ],
)
def test_the_drivers_values_become_the_same_json_as_the_other_engines(value, code, expected):
    described = result_column(("c", type(value), None, 38, 38, 10, True), code)
    assert converter(described, ZoneInfo("America/Guatemala"), UTC)(printed(value)) == expected


def test_statements_are_written_as_sql_server_wants():
    orders = table("order", column("id"))
    query = str(select(orders).where(orders.c.id == 1).limit(5).compile(dialect=MssqlLink.dialect))
    assert " ".join(query.split()).endswith("FROM [order] WHERE [order].id = ?")
    assert query.startswith("SELECT TOP")
    for sql in (catalogue.COLUMNS, catalogue.UNIQUE_KEYS, catalogue.FOREIGN_KEYS, *rights.QUESTIONS):
        assert isinstance(sqlglot.parse_one(sql, "tsql"), sqlglot.exp.Select)
    demo = " ".join(schema_statements("mssql")[1])
    assert all(part in demo for part in ("promised_on DATE NOT NULL", "name NVARCHAR(80)", "sp_addextendedproperty"))
    assert "IDENTITY" not in demo
