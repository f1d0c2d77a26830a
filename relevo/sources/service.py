"""Opens a source for reading. Each process keeps one pool for each source, until the source is replaced."""

from typing import TYPE_CHECKING, cast
from uuid import UUID

from sqlalchemy import ColumnElement, Executable, bindparam, select

from infra.outbound import Leave
from infra.sealing import unseal
from infra.settings import Settings
from infra.sql.login import Login, Tls
from infra.sql.types import EngineKind
from relevo.identity.actor import Actor
from relevo.identity.tables import Organisation
from relevo.runtime import Work
from relevo.sources.access import SOURCES_MANAGE, no_such_source, source_permission
from relevo.sources.tables import Source
from relevo.sources.vetting import vetted_addresses

if TYPE_CHECKING:
    from infra.sql.reader import Reader

_WITH_LEAVE = select(Source, Organisation.allowed_hosts).join(Organisation)
_BY_ID = _WITH_LEAVE.where(Source.id == bindparam("id"))
_BY_CODE = _WITH_LEAVE.where(Source.organisation_id == bindparam("organisation_id"), Source.code == bindparam("code"))

# With the revision and the leave that each was opened under.
_pools: dict[UUID, tuple[tuple[int, Leave], "Reader"]] = {}


async def open_source(work: Work, actor: Actor, code: str) -> "Reader":
    """One statement on Relevo's database, and none on the source. The reader outlives `work`."""
    actor.require(source_permission(code))
    return await open_source_of(work, actor.organisation_id, code)


async def open_source_of(work: Work, organisation_id: int, code: str) -> "Reader":
    """Checks no permission: for work that no person started, such as the nightly check."""
    return await _open(work, code, _BY_CODE, organisation_id=organisation_id, code=code if code.isprintable() else "")


async def open_source_by_id(work: Work, source_id: UUID) -> "Reader":
    """As `open_source_of`."""
    return await _open(work, str(source_id), _BY_ID, id=source_id)


async def usable_sources(work: Work, actor: Actor) -> list[Source]:
    """Those that the actor may read. Show such a person their code, name, engine and zone, and no address."""
    return [source for source in await _sources(work, actor) if actor.can(source_permission(source.code))]


async def list_sources(work: Work, actor: Actor) -> list[Source]:
    actor.require(SOURCES_MANAGE)
    return await _sources(work, actor)


async def find_source(work: Work, actor: Actor, code: str) -> Source | None:
    actor.require(SOURCES_MANAGE)
    return await work.db.scalar(select(Source).where(_is(actor.organisation_id, code)))


async def get_source(work: Work, actor: Actor, code: str) -> Source:
    if source := await find_source(work, actor, code):
        return source
    raise no_such_source(code)


def stored_login(settings: Settings, source: Source) -> Login:
    password = unseal(settings, source.sealed_password, password_purpose(source.id)).decode()
    place = (source.host, source.port, source.database, source.username)
    return Login(cast("EngineKind", source.engine), *place, password, cast("Tls", source.tls), source.authority)


def password_purpose(source_id: UUID) -> str:
    return f"source {source_id}"


def make_reader(settings: Settings, leave: Leave, login: Login, time_zone: str) -> "Reader":
    # Imported here, so that a command that reads no source loads no driver.
    from infra.sql.reader import Reader

    return Reader(login, time_zone, lambda: vetted_addresses(settings, leave, login))


def close_pool(source_id: UUID) -> None:
    """Another process's pool closes its connections once they have been idle for two minutes."""
    if pool := _pools.pop(source_id, None):
        pool[1].close()


def close_pools() -> None:
    for source_id in list(_pools):
        close_pool(source_id)


async def _open(work: Work, name: str, statement: Executable, **parameters: object) -> "Reader":
    row = (await work.db.execute(statement, parameters)).first()
    if row is None:
        raise no_such_source(name)
    source, hosts = row
    leave = Leave(tuple(hosts), private=source.by_operator)
    state = (source.revision, leave)
    if source.id not in _pools or _pools[source.id][0] != state:
        close_pool(source.id)
        settings = work.runtime.settings
        _pools[source.id] = state, make_reader(settings, leave, stored_login(settings, source), source.time_zone)
    return _pools[source.id][1]


async def _sources(work: Work, actor: Actor) -> list[Source]:
    own = select(Source).where(Source.organisation_id == actor.organisation_id)
    return list(await work.db.scalars(own.order_by(Source.code)))


def _is(organisation_id: int, code: str) -> ColumnElement[bool]:
    return (Source.organisation_id == organisation_id) & (Source.code == (code if code.isprintable() else ""))
