"""What the core holds. A pack declares its own."""

from sqlalchemy import func, select

from relevo.actions.reading import find_actions
from relevo.attachments.tables import FILES as ATTACHED
from relevo.attachments.tables import Attachment
from relevo.chat.closing import closed_turns
from relevo.chat.tables import Turn, TurnStatus
from relevo.conversions.tables import FILES as CONVERTING
from relevo.conversions.tables import Conversion, Stage
from relevo.documents.originals import DOCUMENTS, RECEIPTS
from relevo.documents.tables import OPEN, Document, DocumentJob
from relevo.exports.links import PREFIX as WORKBOOKS
from relevo.identity.actor import Actor
from relevo.notices.tables import Delivery, DeliveryStatus
from relevo.privacy.holdings import Files, Holdings, Note, Owner, Row, Running
from relevo.runtime import Work
from relevo.search.corpora.tables import CorpusPassage
from relevo.sqltools.tables import ToolVersion, VersionStatus
from relevo.syncs.tables import Sync


async def _shown_turns(work: Work, _actor: Actor, rows: list[Row]) -> None:
    closed = await closed_turns(work, [row["id"] for row in rows])
    for row in rows:
        if row["id"] in closed:
            row.update(answer=None, ending=None, sources=[], figures=[])


async def _shown_actions(work: Work, actor: Actor, rows: list[Row]) -> None:
    readable = {action.id for action in await find_actions(work, actor, [row["id"] for row in rows]) if action.preview}
    for row in rows:
        # A receipt is what an undo needs, and is shown to nobody.
        del row["receipt"]
        if row["id"] not in readable:
            row.update(arguments=None, preview=None)


async def _notes(work: Work, owner: Owner) -> list[Note]:
    theirs = select(Sync.location).where(Sync.owner_id == owner.person_id).order_by(Sync.location)
    return [
        Note(
            f"Their sync of {place} stops. The documents that it loaded stay.",
            f"Se detiene su sincronización de {place}. Los documentos que cargó se conservan.",
        )
        for place in await work.db.scalars(theirs)
    ]


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


CORE = Holdings(
    open=_names("""
        organisations people roles permissions audit_entries tool_calls
        sso_providers sso_identities trusted_systems machine_clients api_keys oauth_connections
        documents syncs sources sql_tools sql_tool_versions tool_requests outside_questions
        providers model_choices prices plans quotas spending usage_days
    """),
    private=_names("""
        conversations turns ratings attachments conversions actions notices agents agent_versions agent_runs
    """),
    unexported=_names("""
        signing_keys service_keys password_links sso_attempts tallies run_tokens oauth_clients oauth_tokens
        push_keys push_subscriptions notice_deliveries incidents outbox erasure_leftovers erased_organisations
        turn_entries turn_events attachment_pages conversion_pages document_jobs sync_files sync_documents
        passages next_vectors corpus_passages corpus_vectors embedding_models
    """),
    about=("audit_entries",),
    shown={"turns": _shown_turns, "actions": _shown_actions},
    files=(
        Files(DOCUMENTS, select(func.concat(DOCUMENTS, Document.id, ".md"), Document.code + ".md")),
        Files(
            DOCUMENTS,
            select(
                func.concat(DOCUMENTS, Document.id, ".original"),
                func.concat(Document.code, ".original.", Document.original_kind),
            ).where(Document.original_kind.is_not(None)),
        ),
        Files(ATTACHED, select(func.concat(ATTACHED, Attachment.id), Attachment.name)),
        Files(CONVERTING, select(func.concat(CONVERTING, Conversion.id), Conversion.name)),
        Files(RECEIPTS),
        Files(WORKBOOKS),
    ),
    running=(
        # An agent's run has its turn's id.
        Running(Turn.id, Turn.status == TurnStatus.RUNNING),
        Running(Conversion.id, Conversion.stage == Stage.CONVERTING),
        Running(DocumentJob.batch_id, DocumentJob.status.in_(OPEN)),
        Running(Delivery.workflow_id, Delivery.status == DeliveryStatus.PENDING),
        Running(ToolVersion.workflow_id, ToolVersion.status == VersionStatus.CHECKING),
        Running(CorpusPassage.batch),
        Running(Sync.run_id),
    ),
    notes=_notes,
)
