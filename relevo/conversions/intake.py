"""Taking in a file that is not Markdown."""

import asyncio
from pathlib import PurePath
from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from sqlalchemy import Exists, exists, func, or_, select
from sqlalchemy.orm import aliased

from infra.errors import RateLimited
from infra.storage import File
from relevo.conversions.tables import FILES, UNDER_WAY, Conversion, Stage
from relevo.conversions.turns import start_next
from relevo.converters import refusals
from relevo.converters.kinds import kind_of
from relevo.documents.access import DOCS_MANAGE, READABLE, check_area, reader
from relevo.documents.drafts import checked_code, code_from, named_area, origin_of, read_original
from relevo.documents.header import clean
from relevo.documents.submission import Submitted
from relevo.documents.tables import LIVE, OPEN, Document, DocumentJob, State
from relevo.documents.versions import family_of, number_of
from relevo.identity.actor import Actor
from relevo.identity.permissions import known_areas
from relevo.runtime import Runtime, Work

MAX_TO_REVIEW = 500


async def convert(
    runtime: Runtime,
    actor: Actor,
    name: str,
    file: File,
    *,
    reviewed: bool,
    area: str | None = None,
    code: str | None = None,
    folder: str | None = None,
    request_id: str | None = None,
) -> Submitted:
    """Stores the file and puts it in line. It commits by itself, so that no transaction waits for the upload.

    Unless it is `reviewed`, it is published as soon as it is converted, and a file that is already loaded is
    not converted again. `folder` is as in `read_draft`. The same upload with the same `request_id` gives the
    conversion that it already made.
    """
    actor.require(DOCS_MANAGE)
    name = file_name(name)
    if kind_of(name) is None:
        raise refusals.unknown_kind()
    kind = PurePath(name).suffix[1:].lower()
    area = named_area(area) if area or not reviewed else None
    original = await asyncio.to_thread(read_original, kind, file, runtime.settings.max_file_mb)
    request = (actor.id, request_id, name, original.digest, reviewed, area, code)
    conversion = Conversion(
        id=uuid5(NAMESPACE_OID, ascii(request)) if request_id else uuid4(),
        organisation_id=actor.organisation_id,
        person_id=actor.id,
        stage=Stage.WAITING,
        name=name,
        kind=kind,
        digest=original.digest,
        reviewed=reviewed,
        area=area,
        code=checked_code(code) or None,
        origin=origin_of(name, folder),
    )
    submitted = Submitted("", conversion_id=conversion.id)
    async with runtime.work(atomic=False) as work:
        if request_id and (await work.db.get(Conversion, conversion.id)) is not None:
            return submitted
        if area:
            check_area(actor, area, await known_areas(work, actor.organisation_id))
        if reviewed:
            await _check_room(work, actor)
        elif known := await _known(work, actor, conversion):
            return known
    await runtime.storage.put(f"{FILES}{conversion.id}", file)
    async with runtime.work() as work:
        # Of two sendings at once, the second waits here until the first has committed.
        await work.db.execute(select(func.pg_advisory_xact_lock(func.hashtext(str(conversion.id)))))
        if not await work.db.get(Conversion, conversion.id):
            work.db.add(conversion)
            await start_next(work, actor.id)
    return submitted


def file_name(given: str) -> str:
    return " ".join(clean(given).replace("\\", "/").rpartition("/")[2].split())[-255:]


async def _check_room(work: Work, actor: Actor) -> None:
    unpublished = select(func.count()).where(
        Conversion.person_id == actor.id, Conversion.reviewed, Conversion.stage.in_([*UNDER_WAY, Stage.REVIEW])
    )
    if (await work.db.scalar(unpublished) or 0) >= MAX_TO_REVIEW:
        raise RateLimited(
            f"You have {MAX_TO_REVIEW} files to review. Publish or discard some first.",
            es=f"Tienes {MAX_TO_REVIEW} archivos por revisar. Publica o descarta algunos antes.",
        )


async def _known(work: Work, actor: Actor, new: Conversion) -> Submitted | None:
    """This very file, if it is on its way or loaded, and no other state of it has come since."""
    code = new.code or code_from(new.name)
    if new.origin:
        under_way = await work.db.scalars(
            select(Conversion)
            .where(Conversion.person_id == actor.id, Conversion.origin == new.origin, Conversion.stage.in_(UNDER_WAY))
            .order_by(Conversion.sequence.desc())
        )
        if latest := next((other for other in under_way if other.name == new.name), None):
            same = (latest.digest, latest.area) == (new.digest, new.area)
            return Submitted("", conversion_id=latest.id) if same else None
    other = aliased(Document)
    family = select(other.id).where(
        other.organisation_id == Document.organisation_id, other.family == Document.family, other.state.in_(LIVE)
    )
    from_here = Document.origin == (new.origin or new.digest)
    document = await work.db.scalar(
        select(Document)
        .where(
            READABLE,
            Document.original_digest == new.digest,
            Document.declared_area == new.area,
            Document.number == number_of(code),
            or_(Document.family == family_of(code), from_here & (new.code is None)),
            or_(
                Document.state.in_(LIVE) & ~family.where(other.sequence > Document.sequence).exists(),
                (Document.state == State.SUPERSEDED) & family.where(other.number > Document.number).exists(),
            ),
            # A copy elsewhere doesn't stand in for a file that has a document of its own.
            from_here | ~_has_document(new.origin, actor),
        )
        .limit(1),
        reader(actor),
    )
    if document is None:
        return None
    job: UUID | None = await work.db.scalar(
        select(DocumentJob.id).where(DocumentJob.document_id == document.id, DocumentJob.status.in_(OPEN)).limit(1)
    )
    return Submitted(document.code, unchanged=True, job_id=job, document_id=document.id)


def _has_document(origin: str | None, actor: Actor) -> Exists:
    own = aliased(Document)
    return exists().where(
        own.organisation_id == actor.organisation_id, own.origin == (origin or ""), own.state.in_(LIVE)
    )
