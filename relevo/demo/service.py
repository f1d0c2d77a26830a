"""The documents of Distribuciones Valdeolmo, an invented wholesale distributor."""

from importlib.resources import files

from sqlalchemy import select

from relevo.documents.drafts import read_draft
from relevo.documents.submission import Submitted, submit
from relevo.documents.tables import Document, State
from relevo.documents.versions import family_of
from relevo.identity.actor import Actor
from relevo.identity.permissions import create_area
from relevo.runtime import Work

RESTRICTED_AREA = "rrhh"


async def load_demo(work: Work, actor: Actor) -> list[Submitted]:
    """Loads only what was never loaded, so a demo document that someone changed or retired stays so."""
    await create_area(work, actor, RESTRICTED_AREA, "Recursos Humanos")
    documents = sorted((files("relevo.demo") / "documents").iterdir(), key=lambda file: file.name)
    drafts = [read_draft(file.name, file.read_bytes()) for file in documents]
    loaded = set(
        await work.db.scalars(
            select(Document.family).where(
                Document.organisation_id == actor.organisation_id,
                Document.family.in_([family_of(draft.code) for draft in drafts]),
                Document.state != State.FAILED,
            )
        )
    )
    return await submit(work, actor, [draft for draft in drafts if family_of(draft.code) not in loaded])
