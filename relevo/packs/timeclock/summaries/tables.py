from datetime import date
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId
from relevo.packs.timeclock.tables import EmployeeId


class WeeklySummary(Base):
    __tablename__ = "timeclock_summaries"
    __table_args__ = (
        Index(None, "monday"),
        Index("timeclock_summaries_unindexed_ix", "organisation_id", postgresql_where="NOT is_indexed"),
    )

    employee_id: Mapped[EmployeeId] = mapped_column(primary_key=True)
    monday: Mapped[date] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    # A `WeekFigures`. Its words are made for each reader, in their language.
    figures: Mapped[dict[str, Any]]
    is_indexed: Mapped[bool]
    written_at: Mapped[Now]


class SummaryMark(Base):
    """How far someone's summaries are up to date. Whoever writes them, or moves the mark back, holds this row."""

    __tablename__ = "timeclock_summary_marks"

    employee_id: Mapped[EmployeeId] = mapped_column(primary_key=True)
    # The Monday of the first week that is still to be written.
    due_from: Mapped[date]
