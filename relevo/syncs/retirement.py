"""Retiring the documents whose files are gone."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from sqlalchemy import delete, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import aliased

from relevo.documents import library
from relevo.documents.access import READABLE, reader, take_turn
from relevo.documents.tables import LIVE, Document
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.syncs.tables import Sync, SyncDocument, SyncFile

BATCH = 100


async def hold(work: Work, sync_id: UUID, document_ids: Sequence[UUID]) -> None:
    """Notes that these versions are the sync's to retire."""
    if rows := [{"sync_id": sync_id, "document_id": id_} for id_ in document_ids]:
        await work.db.execute(insert(SyncDocument).on_conflict_do_nothing(), rows)


async def retire_orphans(work: Work, actor: Actor, sync: Sync) -> int:
    """A batch of those that no file of any sync stands for. One that somebody has replaced since is theirs now."""
    await take_turn(work, sync.organisation_id)
    held = select(SyncDocument.document_id).where(SyncDocument.sync_id == sync.id)
    later = aliased(Document)
    replaced = select(later.id).where(
        later.organisation_id == Document.organisation_id,
        later.family == Document.family,
        later.sequence > Document.sequence,
        later.state.in_(LIVE),
    )
    has_file = select(SyncFile.path).where(SyncFile.document_id == Document.id)
    orphaned = select(Document).where(
        READABLE, Document.id.in_(held), Document.state.in_(LIVE), ~has_file.exists(), ~replaced.exists()
    )
    orphans = (await work.db.scalars(orphaned.limit(BATCH), reader(actor))).all()
    for document in orphans:
        await library.retire(work, actor, document.code)
    # An earlier version whose file is still there comes back into force, at a run that is due at once.
    earlier = select(Document.id).where(
        Document.organisation_id == sync.organisation_id, Document.family.in_([one.family for one in orphans])
    )
    siblings = update(SyncFile).where(SyncFile.sync_id == sync.id, SyncFile.document_id.in_(earlier))
    if (await work.db.scalars(siblings.values(stamp="").returning(SyncFile.path))).first():
        sync.next_run_at = datetime.now(UTC)
    # One whose retirement can still be undone stays the sync's.
    gone = Document.state.not_in(LIVE) & Document.kept_until.is_(None)
    ended = select(Document.id).where(Document.id == SyncDocument.document_id, gone)
    await work.db.execute(delete(SyncDocument).where(SyncDocument.sync_id == sync.id, ended.exists()))
    return len(orphans)
