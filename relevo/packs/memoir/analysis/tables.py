from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any
from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId
from relevo.identity.tables import PersonId
from relevo.packs.memoir.tables import BookId

ReportId = Annotated[UUID, mapped_column(ForeignKey("memoir_reports.id", ondelete="CASCADE"), primary_key=True)]


class Scope(StrEnum):
    ENTRY = "entry"
    PERIOD = "period"
    BOOK = "book"


class Status(StrEnum):
    RUNNING = "running"
    DONE = "done"
    # By somebody's decision: a cancellation, the owner's veto, an entry hidden or an agreement withdrawn.
    STOPPED = "stopped"
    FAILED = "failed"


class Report(Base):
    __tablename__ = "memoir_reports"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    book_id: Mapped[BookId] = mapped_column(index=True)
    person_id: Mapped[PersonId] = mapped_column(index=True)
    scope: Mapped[str]
    # Its name is looked up for each reader, who may see the entries and not the period.
    period_id: Mapped[UUID | None] = mapped_column(ForeignKey("memoir_periods.id", ondelete="SET NULL"))
    language: Mapped[str]
    # Where its calls go, as the preview said. Both are null if no model takes part.
    address: Mapped[str | None]
    model: Mapped[str | None]
    status: Mapped[str]
    # The workflow that may work on it. Resuming starts another.
    run_id: Mapped[UUID] = mapped_column(unique=True)
    # Why it stopped or failed, as `{code, en, es}`.
    failure: Mapped[dict[str, Any] | None]
    # A `course.Course`.
    course: Mapped[dict[str, Any]]
    created_at: Mapped[Now]
    ended_at: Mapped[datetime | None]


class ReportSource(Base):
    """Every entry that the report drew on. A trigger deletes the report with any of these, whatever removed it."""

    __tablename__ = "memoir_report_sources"

    report_id: Mapped[ReportId]
    # From 1, in order of date. Passes and claims name an entry by it.
    number: Mapped[int] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    entry_id: Mapped[UUID] = mapped_column(ForeignKey("memoir_entries.id", ondelete="CASCADE"), index=True)
    # Otherwise it was only counted.
    sent: Mapped[bool]
    # As the entry was at the preview.
    digest: Mapped[str]
    intimacy: Mapped[str]


class Pass(Base):
    """One call of the model. All are planned at the start, and the last one writes the report."""

    __tablename__ = "memoir_report_passes"

    report_id: Mapped[ReportId]
    number: Mapped[int] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    # A `plan.Step`.
    step: Mapped[dict[str, Any]]
    # A `claims.Notes`, once it is done.
    notes: Mapped[dict[str, Any] | None]
    input_tokens: Mapped[int] = mapped_column(server_default="0")
    output_tokens: Mapped[int] = mapped_column(server_default="0")
    cost: Mapped[Decimal] = mapped_column(server_default="0")
