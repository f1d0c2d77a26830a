"""Asks a source for known values and for a query that can't finish, to confirm the driver on the real server."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import case, literal, literal_column, select

from infra.sql.failures import Refused, TooSlow
from infra.sql.link import GRACE
from infra.sql.reader import Reader
from infra.sql.session import Session, Statement
from infra.sql.types import EngineKind

DEADLINE = 0.3

_TEXT = "Añil € 100% 🙂"
_UUID = "3f2a9c1e-7b64-4d05-8e19-a6c0d5b7f482"
_INSTANT = datetime(2031, 1, 15, 3, 30, tzinfo=UTC)
# Each is an expression, and the JSON value that it must become.
_SHARED: list[tuple[str, Any]] = [
    ("9223372036854775807", "9223372036854775807"),
    ("CAST('98765432109876543.21' AS DECIMAL(19, 2))", "98765432109876543.21"),
    ("CAST('1234.56' AS DECIMAL(10, 2))", 1234.56),
    ("CAST('2032-02-29' AS DATE)", "2032-02-29"),
    ("CAST(NULL AS DATE)", None),
]
_OWN: dict[EngineKind, list[tuple[str, Any]]] = {
    "postgres": [
        ("TIMESTAMP '2031-12-31 23:45:00'", "2031-12-31T23:45:00"),
        ("TIMESTAMPTZ '2031-01-15 03:30:00+00'", _INSTANT),
        (f"UUID '{_UUID}'", _UUID),
        ("decode('00ff80', 'hex')", "0x00ff80"),
        ("INTERVAL '1 month -45 minutes'", "P1MT-45M"),
    ],
    "mysql": [
        ("CAST('2031-12-31 23:45:00' AS DATETIME)", "2031-12-31T23:45:00"),
        ("UNHEX('00ff80')", "0x00ff80"),
        ("CAST('41:15:00' AS TIME)", "41:15:00"),
    ],
    "mssql": [
        ("CAST(9223372036854775807 AS BIGINT)", "9223372036854775807"),
        ("CAST('2031-12-31T23:45:00' AS DATETIME2)", "2031-12-31T23:45:00"),
        ("CAST('2031-01-15T03:30:00+00:00' AS DATETIMEOFFSET)", _INSTANT),
        (f"CAST('{_UUID}' AS UNIQUEIDENTIFIER)", _UUID),
        ("0x00ff80", "0x00ff80"),
        ("CAST(1 AS BIT)", True),
        ("CAST('08:15:00' AS TIME(0))", "08:15:00"),
    ],
}
SLOW: dict[EngineKind, str] = {
    "postgres": "SELECT pg_sleep(20)",
    "mysql": "SELECT SLEEP(20)",
    "mssql": "WAITFOR DELAY '00:00:20'; SELECT 1",
}


@dataclass(frozen=True)
class Mismatch:
    asked: str
    expected: Any
    received: Any


async def wrong_values(reader: Reader) -> list[Mismatch]:
    amount = literal_column(_SHARED[1][0]) == Decimal(_SHARED[1][1])
    probes: list[tuple[str, Statement, Any]] = [
        *((sql, f"SELECT {sql}", value) for sql, value in _SHARED + _OWN[reader.engine_kind]),
        (_TEXT, select(literal(_TEXT)), _TEXT),
        (f"{_SHARED[1][0]} = ?", select(case((amount, "equal"), else_="different")), "equal"),
    ]

    def ask(session: Session) -> list[Mismatch]:
        wrong = []
        for asked, statement, value in probes:
            expected = value.astimezone(ZoneInfo(reader.time_zone)).isoformat() if value is _INSTANT else value
            try:
                received = session.rows(statement, 1).rows[0][0]
            except Refused as refusal:
                received = refusal.reason
            if received != expected:
                wrong.append(Mismatch(asked, expected, received))
        return wrong

    return await reader.read(ask)


async def keeps_deadlines(reader: Reader) -> bool:
    def ask(session: Session) -> bool:
        began = time.monotonic()
        try:
            session.rows(SLOW[reader.engine_kind], 1, DEADLINE)
        except TooSlow:
            return time.monotonic() - began < DEADLINE + GRACE + 8
        return False

    return await reader.read(ask)
