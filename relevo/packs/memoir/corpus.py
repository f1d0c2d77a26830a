"""Entries as the search holds them."""

from collections.abc import Sequence

from sqlalchemy import Uuid, case, cast

from relevo.packs.memoir.consent import passages_may_go_to
from relevo.packs.memoir.tables import Entry
from relevo.runtime import Work
from relevo.search.corpora.corpus import Corpus, Item
from relevo.search.corpora.storing import put_items
from relevo.search.corpora.tables import CorpusPassage

MEMORIES = Corpus(
    "memories",
    filters={
        **dict.fromkeys(("book", "author", "intimacy", "people", "place", "place_words", "period"), "keyword"),
        # Day numbers, because a diary can be older than OpenSearch's calendar.
        **dict.fromkeys(("first_day", "last_day"), "integer"),
    },
    sendable=passages_may_go_to,
)
# Other corpora's keys may be no UUIDs, and Postgres tests conditions in any order.
ENTRY_OF_PASSAGE = case((CorpusPassage.corpus == MEMORIES.name, cast(CorpusPassage.key, Uuid)))


async def index_entries(work: Work, entries: Sequence[Entry]) -> None:
    """Whatever changes an entry calls this, with the entry's book locked."""
    if entries:
        await put_items(work, MEMORIES, entries[0].organisation_id, list(map(_item, entries)))


def _item(entry: Entry) -> Item:
    filters = {
        "book": str(entry.book_id),
        "author": str(entry.author_id),
        "intimacy": entry.intimacy,
        "people": entry.people_keys,
        "place": entry.place_key,
        "place_words": entry.place_words,
        "period": entry.period_id and str(entry.period_id),
        "first_day": entry.first_day.toordinal(),
        "last_day": entry.last_day.toordinal(),
    }
    # An entry is also found by whom and where it is about, though its text may name neither.
    names = [name for mention in entry.people for name in (mention["name"], *mention["aliases"])]
    return Item(
        str(entry.id), ". ".join(filter(None, (entry.title, entry.place, ", ".join(names)))), entry.text, filters
    )
