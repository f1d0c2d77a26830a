"""The general assistant's quick actions on documents: the latest that the person may read."""

from sqlalchemy import select

from relevo.chat.assistant import GENERAL
from relevo.chat.quick_actions import QuickAction
from relevo.documents.access import SEARCHABLE, reader
from relevo.documents.tables import Document
from relevo.identity.actor import Actor
from relevo.runtime import Work

SUGGESTED = 3


async def latest_documents(work: Work, actor: Actor, assistant: str) -> list[QuickAction]:
    if assistant != GENERAL.name:
        return []
    latest = select(Document.code, Document.title).where(SEARCHABLE).order_by(Document.created_at.desc(), Document.code)
    asking = {"es": "¿Qué dice «{}»?", "en": "What does “{}” say?"}[actor.language]
    return [
        QuickAction(f"document:{code}", title, asking.format(title), "search", {"query": code})
        for code, title in await work.db.execute(latest.limit(SUGGESTED), reader(actor))
    ]
