from datetime import datetime
from enum import Enum
from typing import Self
from uuid import UUID

import strawberry

from infra.errors import Language
from infra.sql.login import PORTS, Login, default_tls
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sources import checks, registry, service, tables
from relevo.sources.access import SOURCES_MANAGE, source_permission
from relevo.sqltools.service import tools_of_source
from schema.access import Info, load, mutation, query
from schema.copying import copy


@strawberry.enum
class SqlEngine(Enum):
    POSTGRES = "postgres"
    MYSQL = "mysql"
    MSSQL = "mssql"


@strawberry.enum(description="REQUIRE encrypts and checks no certificate. VERIFY_CA doesn't check the name in it.")
class TlsMode(Enum):
    DISABLE = "disable"
    REQUIRE = "require"
    VERIFY_CA = "verify-ca"
    VERIFY_FULL = "verify-full"


async def _tools(work: Work, ids: list[UUID]) -> dict[UUID, list[str]]:
    return {source_id: await tools_of_source(work, source_id) for source_id in ids}


@strawberry.type(description="A database that tools read. Its password is never returned.")
class SqlSource:
    id: strawberry.Private[UUID]
    code: str
    name: str
    engine: SqlEngine
    host: str
    port: int
    database: str
    username: str
    tls: TlsMode
    authority: str
    time_zone: str
    permission: str
    problem: str | None = strawberry.field(description="What its last test found wrong.")
    tested_at: datetime

    @strawberry.field
    async def tools(self, info: Info) -> list[str]:
        """The names of those that replacing or deleting it affects."""
        return await load(info, _tools, self.id) or []

    @classmethod
    def of(cls, source: tables.Source, language: Language) -> Self:
        return copy(
            cls,
            source,
            engine=SqlEngine(source.engine),
            tls=TlsMode(source.tls),
            permission=source_permission(source.code),
            problem=source.problem[language] if source.problem else None,
        )


@strawberry.input
class SqlLoginInput:
    engine: SqlEngine
    host: str
    database: str
    username: str
    password: str | None = strawberry.field(default=None, description="Null keeps it, if nothing else here changes.")
    port: int | None = None
    tls: TlsMode | None = strawberry.field(default=None, description="By default VERIFY_FULL, or DISABLE on loopback.")
    authority: str = strawberry.field(default="", description="In PEM. Empty for the authorities the system trusts.")

    def read(self) -> Login:
        host, authority = self.host.strip().strip("[]"), self.authority.strip()
        port = PORTS[self.engine.value] if self.port is None else self.port
        tls = self.tls.value if self.tls else default_tls(host, authority)
        names = (self.database.strip(), self.username.strip())
        return Login(self.engine.value, host, port, *names, self.password or "", tls, authority)


@strawberry.type
class SqlSourceCheck:
    name: str = strawberry.field(description="connection, read_only, values or deadline.")
    problem: str | None


@query(SOURCES_MANAGE)
async def sql_sources(work: Work, actor: Actor) -> list[SqlSource]:
    """At most 50."""
    return [SqlSource.of(source, actor.language) for source in await service.list_sources(work, actor)]


@mutation(SOURCES_MANAGE)
async def save_sql_source(
    work: Work,
    actor: Actor,
    code: str,
    login: SqlLoginInput,
    name: str | None = None,
    time_zone: str | None = None,
    replace: bool = False,
) -> SqlSource:
    """Connects first, and refuses a login that can do more than read, listing what."""
    source = await registry.register_source(
        work,
        actor,
        code,
        login.read(),
        name=name,
        time_zone=time_zone,
        replace=replace,
        keep_password=login.password is None,
    )
    return SqlSource.of(source, actor.language)


@mutation(SOURCES_MANAGE)
async def test_sql_source(work: Work, actor: Actor, code: str) -> list[SqlSourceCheck]:
    """Without a connection, the other checks are left out."""
    return [
        SqlSourceCheck(name=check.name, problem=check.problem.message(actor.language) if check.problem else None)
        for check in await checks.check_source(work, actor, code)
    ]


@mutation(SOURCES_MANAGE)
async def delete_sql_source(work: Work, actor: Actor, code: str) -> bool:
    """Its permission goes too. Its tools keep their definitions, and stop working."""
    await registry.delete_source(work, actor, code)
    return True


FIELDS = {"Query": [sql_sources], "Mutation": [save_sql_source, test_sql_source, delete_sql_source]}
