"""How far a change of embedding model has come."""

from dataclasses import dataclass

from sqlalchemy import func, select

from infra.errors import Language, Unavailable
from relevo.documents.tables import Document, Passage, State
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from relevo.search.corpora.tables import CorpusPassage, CorpusVector
from relevo.search.tables import ModelInUse, NextVector, Use


@dataclass(frozen=True)
class EmbeddingStatus:
    model: str
    next_model: str | None
    passages: int
    # By the next model if there is one, else by the one that serves.
    embedded: int
    problem: str | None


async def embedding_status(work: Work, actor: Actor) -> EmbeddingStatus:
    actor.require_operator()
    return await _status(work, actor.language)


async def describe_embedding(runtime: Runtime, language: Language) -> str:
    """One line for a diagnosis. Raises Unavailable if a change is stuck."""
    async with runtime.work(atomic=False) as work:
        status = await _status(work, language)
    change = f"{status.model} → {status.next_model}" if status.next_model else status.model
    line = f"{change}: {status.embedded}/{status.passages} {'pasajes' if language == 'es' else 'passages'}"
    if status.problem:
        raise Unavailable(f"{line}. {status.problem}")
    return line


async def _status(work: Work, language: Language) -> EmbeddingStatus:
    models = {row.use: row for row in await work.db.scalars(select(ModelInUse))}
    serving = models[Use.SERVING].label if models else work.runtime.settings.embedding_model
    coming = models.get(Use.NEXT)
    label = coming.label if coming else serving
    current = Document.state == State.CURRENT
    own = select(func.sum(Document.passages), func.sum(Document.embedded).filter(Document.embedding_model == label))
    passages, embedded = (await work.db.execute(own.where(current))).one()
    waiting = select(func.count()).select_from(NextVector).join(Passage).join(Document)
    made = await work.db.scalar(waiting.where(current, NextVector.model == label, Document.embedding_model != label))
    others = await work.db.scalar(select(func.count()).where(~CorpusPassage.gone))
    others_made = await work.db.scalar(select(func.count()).where(CorpusVector.model == label))
    return EmbeddingStatus(
        model=serving,
        next_model=coming.label if coming else None,
        passages=int(passages or 0) + (others or 0),
        embedded=int(embedded or 0) + (made or 0) + (others_made or 0),
        problem=(coming.problem_es if language == "es" else coming.problem) if coming else None,
    )
