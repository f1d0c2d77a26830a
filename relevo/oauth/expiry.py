"""Removes what can no longer be used. Every check reads the expiry itself, so none waits for this."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, select
from sqlalchemy.orm import InstrumentedAttribute

from relevo.oauth.tables import OAuthClient, OAuthConnection, OAuthToken
from relevo.runtime import Work


async def expire_tokens(work: Work, now: datetime) -> int:
    return await _remove(work, OAuthToken.digest, OAuthToken.expires_at < now)


async def expire_connections(work: Work, now: datetime) -> int:
    return await _remove(work, OAuthConnection.id, OAuthConnection.expires_at < now)


async def expire_clients(work: Work, now: datetime) -> int:
    connected = exists().where(OAuthConnection.client_id == OAuthClient.id)
    return await _remove(work, OAuthClient.id, (OAuthClient.expires_at < now) & ~connected)


async def _remove(work: Work, key: InstrumentedAttribute[Any], lapsed: ColumnElement[bool]) -> int:
    batch = select(key).where(lapsed).limit(10_000).with_for_update(skip_locked=True)
    return len((await work.db.scalars(delete(key.class_).where(key.in_(batch)).returning(key))).all())
