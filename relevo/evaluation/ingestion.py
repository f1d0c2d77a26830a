"""Filling a scratch space. It has no worker, so the steps of the indexing workflow are called from here."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice

from sqlalchemy import select

from infra.errors import Invalid, RelevoError, Unavailable
from relevo.demo.service import load_demo
from relevo.documents.drafts import Draft, read_draft
from relevo.documents.embedding import embed_some
from relevo.documents.header import Header, write_markdown
from relevo.documents.indexing import GROUP_DOCUMENTS, clear_withdrawn, index_words
from relevo.documents.outline import has_text
from relevo.documents.repair import repair_index
from relevo.documents.submission import Submitted, submit
from relevo.documents.tables import OPEN, DocumentJob
from relevo.evaluation.labelled import Text
from relevo.identity.actor import Actor
from relevo.identity.permissions import GENERAL_AREA
from relevo.runtime import Runtime

# Called with a stage's name, how much of it is done, and its size.
OnProgress = Callable[[dict[str, tuple[int, int]]], None]

_TITLE_CHARACTERS = 300


async def ingest_corpus(scratch: Runtime, actor: Actor, corpus: Mapping[str, Text], tell: OnProgress) -> dict[str, str]:
    """Returns the corpus's ids by the codes that they were given. An entry with no text at all is left out."""
    # Codes are searched, so these must not be anything that a question could say.
    ids = {f"ZZ{number:08}": id_ for number, id_ in enumerate(corpus) if any(map(has_text, vars(corpus[id_]).values()))}
    await repair_index(scratch)
    drafts = (_draft(code, id_, corpus[id_]) for code, id_ in ids.items())
    for done in range(0, len(ids), GROUP_DOCUMENTS):
        tell({"Documents indexed": (done, len(ids))})
        async with scratch.work() as work:
            outcomes = await submit(work, actor, list(islice(drafts, GROUP_DOCUMENTS)))
            work.after_commit.clear()
        await _index(scratch, outcomes)
    tell({"Documents indexed": (len(ids), len(ids))})
    return ids


async def ingest_demo(scratch: Runtime, actor: Actor) -> None:
    await repair_index(scratch)
    async with scratch.work() as work:
        outcomes = await load_demo(work, actor)
        work.after_commit.clear()
    await _index(scratch, outcomes)
    await clear_withdrawn(scratch)


def _draft(code: str, id_: str, item: Text) -> Draft:
    header = Header(code=code, title=" ".join(item.title.split())[:_TITLE_CHARACTERS], area=GENERAL_AREA)
    try:
        draft = read_draft(code, write_markdown(header, item.text if has_text(item.text) else item.title))
    except RelevoError as error:
        raise Invalid(f"The document {id_} can't be loaded. {error}") from None
    # With no title, a file goes by its name, which here means nothing.
    return draft if draft.header.title else replace(draft, title="")


async def _index(scratch: Runtime, outcomes: list[Submitted]) -> None:
    """Anything short of every passage with its vector would give a figure that is not the product's."""
    for outcome in outcomes:
        if outcome.error:
            raise outcome.error
    async with scratch.work(atomic=False) as work:
        batches = set(await work.db.scalars(select(DocumentJob.batch_id).where(DocumentJob.status.in_(OPEN))))
    for batch in batches:
        for step in (index_words, embed_some):
            while await step(scratch, batch):
                pass
    async with scratch.work(atomic=False) as work:
        reasons = select(DocumentJob.reason).where(DocumentJob.batch_id.in_(batches), DocumentJob.reason.is_not(None))
        if reason := await work.db.scalar(reasons.limit(1)):
            raise Unavailable(f"A document was not wholly indexed, so nothing was scored. {reason}")
