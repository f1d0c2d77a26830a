"""The questions behind outside clients' calls, which show tool builders what is missing."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select, text

from infra.text import visible
from relevo.identity.actor import Actor
from relevo.identity.tallies import digest
from relevo.mcp.tables import OutsideQuestion
from relevo.paging import Page, page_of
from relevo.runtime import Work
from relevo.sqltools.access import TOOLS_MANAGE

KEPT = timedelta(days=90)
MAX_CHARACTERS = 2000

_NOTE = text("""
    INSERT INTO outside_questions (organisation_id, person_id, day, digest, question, client, answered_by)
    VALUES (:organisation_id, :person_id, current_date, :digest, :question, :client, :answered_by)
    ON CONFLICT (person_id, day, digest) DO UPDATE SET answered_by = excluded.answered_by
    WHERE outside_questions.answered_by IS NULL AND excluded.answered_by IS NOT NULL
""")


async def note_question(work: Work, actor: Actor, client: str, question: str, answered_by: str | None) -> None:
    if question := visible(question[:MAX_CHARACTERS]).strip():
        asker = {"organisation_id": actor.organisation_id, "person_id": actor.id, "client": client}
        await work.db.execute(
            _NOTE, asker | {"digest": digest(question), "question": question, "answered_by": answered_by}
        )


async def list_questions(
    work: Work, actor: Actor, *, unanswered: bool, first: int, after: str | None
) -> Page[OutsideQuestion]:
    actor.require(TOOLS_MANAGE)
    asked = select(OutsideQuestion).where(OutsideQuestion.organisation_id == actor.organisation_id)
    if unanswered:
        asked = asked.where(OutsideQuestion.answered_by.is_(None))
    return await page_of(work, asked, [OutsideQuestion.id], first, after, descending=True)


async def expire_questions(work: Work, now: datetime) -> int:
    old = select(OutsideQuestion.id).where(OutsideQuestion.created_at < now - KEPT).limit(10_000)
    expired = delete(OutsideQuestion).where(OutsideQuestion.id.in_(old)).returning(OutsideQuestion.id)
    return len((await work.db.scalars(expired)).all())
