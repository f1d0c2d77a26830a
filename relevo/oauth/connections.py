"""The clients that a person has connected."""

from uuid import UUID

from sqlalchemy import Select, func, select

from infra.errors import NotFound
from relevo.api_keys.service import checked_result_kb
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.oauth.tables import OAuthConnection
from relevo.runtime import Work

MAX_CONNECTIONS = 100


async def list_connections(work: Work, actor: Actor) -> list[OAuthConnection]:
    finished = _alive(actor).where(OAuthConnection.renewed_at.is_not(None))
    return list(await work.db.scalars(finished.order_by(OAuthConnection.created_at.desc())))


async def count_connections(work: Work, actor: Actor) -> int:
    """With those whose code has not been exchanged yet."""
    return (await work.db.scalars(select(func.count()).select_from(_alive(actor).subquery()))).one()


async def resize_results(work: Work, actor: Actor, connection_id: UUID, result_kb: int) -> OAuthConnection:
    connection = await _own(work, actor, connection_id)
    connection.result_kb = checked_result_kb(result_kb)
    return connection


async def disconnect(work: Work, actor: Actor, connection_id: UUID) -> None:
    connection = await _own(work, actor, connection_id)
    await work.db.delete(connection)
    await record(work, actor, "connection.end", connection.name, {"host": connection.host})


def _alive(actor: Actor) -> Select[OAuthConnection]:
    return select(OAuthConnection).where(
        OAuthConnection.person_id == actor.id,
        OAuthConnection.session_version == actor.session_version,
        OAuthConnection.expires_at > func.now(),
    )


async def _own(work: Work, actor: Actor, connection_id: UUID) -> OAuthConnection:
    connection = await work.db.scalar(_alive(actor).where(OAuthConnection.id == connection_id).with_for_update())
    if connection is None:
        raise NotFound("You have no such connection.", es="No tienes esa conexión.")
    return connection
