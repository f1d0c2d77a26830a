"""Summaries as the search holds them."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import groupby
from operator import attrgetter

from sqlalchemy import false, func, select, update

from relevo.identity.tables import Organisation
from relevo.packs.timeclock.insights.wording import Voice
from relevo.packs.timeclock.summaries.figures import KEPT, WeekFigures, told
from relevo.packs.timeclock.summaries.tables import WeeklySummary
from relevo.runtime import Work
from relevo.search.corpora.corpus import Corpus, Item
from relevo.search.corpora.storing import among, drop_items, put_items
from relevo.search.corpora.tables import CorpusPassage

# Each lot gets one workflow for its vectors. Few large lots leave the other ingestion slots to documents.
LOT = 5_000
EXPIRED_AT_ONCE = 1_000
# People's weeks never go to a remote embedding service. There they are found by their words.
WEEKS = Corpus("weeks", filters={"employee": "keyword", "monday": "integer"}, sendable=lambda _: false())
KEY = func.concat(WeeklySummary.employee_id, " ", func.to_char(WeeklySummary.monday, "YYYY-MM-DD"))
EMPLOYEE_OF_PASSAGE = CorpusPassage.filters["employee"].astext


def key_of(summary: WeeklySummary) -> str:
    return f"{summary.employee_id} {summary.monday}"


def week_of(key: str) -> tuple[int, date]:
    employee_id, monday = key.split()
    return int(employee_id), date.fromisoformat(monday)


async def index_lot(work: Work, organisation_id: int | None) -> bool:
    """Hands the search some of the summaries that it lacks, and says whether there were any."""
    waiting = select(WeeklySummary).where(~WeeklySummary.is_indexed)
    waiting = waiting.where(WeeklySummary.organisation_id == organisation_id) if organisation_id else waiting
    # A writer that holds one indexes it when it has finished.
    locked = waiting.order_by(WeeklySummary.organisation_id).limit(LOT).with_for_update(skip_locked=True)
    summaries = (await work.db.scalars(locked)).all()
    for owner, group in groupby(summaries, attrgetter("organisation_id")):
        say = Voice("es" if (await work.db.get_one(Organisation, owner)).language == "es" else "en")
        items = [_item(summary, say) for summary in group]
        await put_items(work, WEEKS, owner, items)
        done = update(WeeklySummary).where(WeeklySummary.organisation_id == owner, ~WeeklySummary.is_indexed)
        done = done.where(among([item.key for item in items]) == KEY).values(is_indexed=True)
        await work.db.execute(done, execution_options={"synchronize_session": False})
    return bool(summaries)


def _item(summary: WeeklySummary, say: Voice) -> Item:
    """With no name: it would add nothing to the meaning, and it can change."""
    title = f"{say('Week of', 'Semana del')} {say.date(summary.monday)}"
    text = told(WeekFigures.model_validate(summary.figures), say)
    return Item(
        key_of(summary), title, text, {"employee": str(summary.employee_id), "monday": summary.monday.toordinal()}
    )


async def forget(work: Work, summaries: Sequence[WeeklySummary]) -> None:
    for owner in {summary.organisation_id for summary in summaries}:
        await drop_items(work, WEEKS, owner, [key_of(one) for one in summaries if one.organisation_id == owner])


async def expire_summaries(work: Work, now: datetime) -> int:
    old = select(WeeklySummary).where(WeeklySummary.monday < now.date() - KEPT).limit(EXPIRED_AT_ONCE)
    summaries = (await work.db.scalars(old.with_for_update(skip_locked=True))).all()
    await forget(work, summaries)
    for summary in summaries:
        await work.db.delete(summary)
    return len(summaries)
