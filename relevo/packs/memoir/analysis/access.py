"""Who may read a report, and whether its next call may be made."""

from sqlalchemy import ColumnElement, Text, and_, cast, func, or_, select

from infra.errors import RelevoError
from relevo.identity.actor import Actor
from relevo.packs.memoir.analysis.tables import Report, ReportSource
from relevo.packs.memoir.consent import address_of, may_go_to
from relevo.packs.memoir.tables import Book, Entry
from relevo.packs.memoir.visibility import books_of, seen_by
from relevo.providers.service import ChosenModel
from relevo.runtime import Work
from relevo.usage.metering import affordable_model

# Of all that an analysis takes from an entry. The fingerprint covers its date and words.
DIGEST = func.md5(Entry.fingerprint + Entry.place + cast(Entry.people, Text))


class Stopped(RelevoError):
    code = "stopped"


def readable_by(actor: Actor) -> ColumnElement[bool]:
    """A condition on `Report`: the actor is in its book, and sees every one of its sources now."""
    # An author who takes a secret out of an entry and then shares it has not shared what the report read.
    as_shared = or_(
        ReportSource.intimacy == Entry.intimacy,
        ReportSource.digest == DIGEST,
        Entry.author_id == actor.id,
        Report.person_id == actor.id,
    )
    return Report.book_id.in_(books_of(actor)) & ~_any_source(~and_(seen_by(actor), as_shared))


async def cleared_model(work: Work, actor: Actor, report: Report) -> ChosenModel:
    """Raises Stopped unless all that allowed the analysis to start still holds, and RateLimited at the cap."""
    facts = select(readable_by(actor), _any_source(ReportSource.sent & ~may_go_to(report.address or "")))
    readable, withdrawn = (await work.db.execute(facts.select_from(Report).where(Report.id == report.id))).one()
    if not readable:
        raise no_longer_seen()
    if not await work.db.scalar(select(Book.allows_analysis).where(Book.id == report.book_id)):
        raise Stopped("The book's owner forbade analyses.", es="El propietario del libro prohibió los análisis.")
    if withdrawn:
        raise Stopped(
            "An author withdrew their agreement to the provider. Start a new analysis without their entries.",
            es="Un autor retiró su consentimiento al proveedor. Inicia otro análisis sin sus entradas.",
        )
    model = await affordable_model(work, actor)
    if model is None or (address_of(model.endpoint.url), model.endpoint.model) != (report.address, report.model):
        raise Stopped(
            "The organisation's model is no longer the one in the preview. Start a new analysis.",
            es="El modelo de la organización ya no es el de la vista previa. Inicia otro análisis.",
        )
    return model


def no_longer_seen() -> Stopped:
    return Stopped(
        "Whoever started it could no longer see all of its entries.",
        es="Quien lo inició dejó de poder ver todas sus entradas.",
    )


def _any_source(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    sources = select(ReportSource.number).join(Entry, Entry.id == ReportSource.entry_id)
    return sources.where(ReportSource.report_id == Report.id, condition).correlate(Report).exists()
