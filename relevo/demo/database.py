"""The demo's database, loaded up to today and registered as a source."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import psycopg
from psycopg.sql import SQL, Identifier

from infra.database import database_url
from infra.errors import Conflict, Invalid
from infra.outbound import check_address
from infra.sql.login import Login
from relevo.demo.database_loading import connect_as_owner, load, reader_name
from relevo.demo.database_rows import TIME_ZONE, demo_rows
from relevo.identity.actor import Actor
from relevo.identity.organisations import leave_for
from relevo.runtime import Work
from relevo.sources.registry import register_source
from relevo.sources.rules import checked_code
from relevo.sources.service import find_source, stored_login
from relevo.sources.tables import Source

DEMO_SOURCE = "demo"
_NAME = "Distribuciones Valdeolmo"


async def load_demo_database(work: Work, actor: Actor) -> Source:
    """In a database of its own on Relevo's Postgres server, with the actor as its first seller.

    Each call brings it up to today. A source `demo` that points elsewhere is returned untouched.
    """
    actor.require_operator()
    url = database_url(work.runtime.settings)
    place = await asyncio.to_thread(local_place, url)
    known = await find_source(work, actor, DEMO_SOURCE)
    if known and known.username != place.username:
        return known
    return await _load(work, actor, DEMO_SOURCE, place, lambda: local_database(url, place.database))


async def load_demo_into(work: Work, actor: Actor, owner: Login, code: str = DEMO_SOURCE) -> Source:
    """`owner` may create tables and logins in an existing database. It is used once and never stored."""
    actor.require_operator()
    code = checked_code(code)
    known = await find_source(work, actor, code)
    if known and known.username != reader_name(known.database):
        raise Conflict(f"The source {code} is not the demo's. Choose another code with --code.")
    settings, leave = work.runtime.settings, await leave_for(work, actor)
    addresses = await check_address(settings, leave, owner.host, owner.port, postgres_source=owner.engine == "postgres")
    place = replace(owner, username=reader_name(owner.database), password="")
    return await _load(work, actor, code, place, lambda: connect_as_owner(owner, addresses))


async def _load(work: Work, actor: Actor, code: str, place: Login, connect: Callable[[], Any]) -> Source:
    known = await find_source(work, actor, code)
    password = ""
    if known and (known.host, known.port, known.username) == (place.host, place.port, place.username):
        password = stored_login(work.runtime.settings, known).password
    # The capital is for servers with a password policy.
    reader = replace(place, password=password if password.isalnum() else f"Rv{secrets.token_hex(20)}")
    today = datetime.now(ZoneInfo(TIME_ZONE)).date()

    def write() -> None:
        with closing(connect()) as connection:
            load(connection, reader, demo_rows(today, actor.email), today)

    await asyncio.to_thread(write)
    name = None if known else _NAME
    return await register_source(work, actor, code, reader, name=name, time_zone=TIME_ZONE, replace=True)


def local_place(url: str) -> Login:
    with psycopg.connect(url) as own:
        database = f"{own.info.dbname[:58]}_demo"
        host = "localhost" if own.info.host.startswith("/") else own.info.host
        tls = own.pgconn.ssl_in_use
        return Login(
            "postgres", host, own.info.port, database, reader_name(database), "", "require" if tls else "disable"
        )


def local_database(url: str, name: str) -> psycopg.Connection:
    with psycopg.connect(url, autocommit=True) as own:
        if not own.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            try:
                own.execute(SQL("CREATE DATABASE {}").format(Identifier(name)))
            except psycopg.errors.InsufficientPrivilege:
                raise Invalid(
                    "Relevo's login may not create a database. Create one, and run `relevo demo database --url URL`."
                ) from None
    return psycopg.connect(url, dbname=name, autocommit=True)
