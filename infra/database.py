"""Postgres: the engine, and the base class and column types of every table."""

import time
from datetime import datetime
from typing import Annotated, Any, ClassVar

import orjson
from psycopg import DataError
from sqlalchemy import URL, BigInteger, DateTime, ForeignKey, Identity, MetaData, Text, func, make_url
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.orm import DeclarativeBase, mapped_column
from sqlalchemy.pool import AsyncAdaptedQueuePool, PoolProxiedConnection

from infra.errors import Invalid, Unavailable
from infra.settings import Settings

STALL_SECONDS = 5
# A number or a date out of range, NUL in JSON, and a value too long for its index.
_UNFIT = ("22003", "22008", "22P05", "54000")

Serial = Annotated[int, mapped_column(Identity(), primary_key=True)]
OrganisationId = Annotated[int, mapped_column(ForeignKey("organisations.id", ondelete="CASCADE"))]
Now = Annotated[datetime, mapped_column(server_default=func.now())]
Texts = Annotated[list[str], mapped_column(server_default="{}")]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pk",
            "fk": "%(table_name)s_%(column_0_N_name)s_fk",
            "uq": "%(table_name)s_%(column_0_N_name)s_uq",
            "ix": "%(table_name)s_%(column_0_N_name)s_ix",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger,
        str: Text,
        datetime: DateTime(timezone=True),
        list[str]: ARRAY(Text),
        dict[str, Any]: JSONB,
        list[dict[str, Any]]: JSONB,
    }


class _Pool(AsyncAdaptedQueuePool):
    lent_at = float("inf")

    def connect(self) -> PoolProxiedConnection:
        connection = super().connect()
        self.lent_at = time.monotonic()
        return connection


def refused_value(error: BaseException | None) -> Invalid | None:
    """The driver's `error` as the caller's fault, if it is about a value that Postgres can't hold."""
    if getattr(error, "sqlstate", None) in _UNFIT or (isinstance(error, DataError) and "NUL" in str(error)):
        return Invalid(
            "A value is too large or holds a character that can't be stored. Correct it and try again.",
            es="Un valor es demasiado grande o tiene un carácter que no se puede guardar. Corrígelo y repite.",
        )
    return None


def is_stalled(engine: AsyncEngine) -> bool:
    """Every connection is in use and none has changed hands for a while, so a new request would only time out."""
    pool = engine.pool
    assert isinstance(pool, _Pool)
    return pool.checkedout() >= pool.size() and time.monotonic() - pool.lent_at > STALL_SECONDS


def connections_in_use(engine: AsyncEngine) -> int:
    assert isinstance(engine.pool, _Pool)
    return engine.pool.checkedout()


def database_url(settings: Settings) -> str:
    if settings.database_url is None:
        raise Unavailable(
            f"Relevo has not been started in {settings.home}. Run `relevo up`, or set RELEVO_DATABASE_URL."
        )
    return settings.database_url.get_secret_value()


def driver_url(settings: Settings) -> URL:
    return make_url(database_url(settings)).set(drivername="postgresql+psycopg")


def connect(settings: Settings) -> AsyncEngine:
    return create_async_engine(
        driver_url(settings),
        poolclass=_Pool,
        pool_size=settings.database_pool,
        max_overflow=0,
        pool_timeout=15,
        pool_use_lifo=True,
        # Parameters hold people's text, and errors end up in logs.
        hide_parameters=True,
        json_serializer=orjson.dumps,
        json_deserializer=orjson.loads,
        connect_args={
            "connect_timeout": 5,
            # A process that is paused inside a transaction must not keep its locks for ever.
            "options": "-c timezone=UTC -c idle_in_transaction_session_timeout=120s",
        },
    )
