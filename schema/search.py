import strawberry

from relevo.documents.access import DOCS_READ
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.search import progress, service
from schema.access import OPERATOR, query


@strawberry.type
class Passage:
    id: strawberry.ID
    code: str
    title: str
    section: str
    page: int | None
    text: str
    url: str
    relevance: float | None = strawberry.field(
        description="The reranker's score, from 0 to 1, or null if it did not read it. Good answers can score low."
    )


@strawberry.type
class PassageInSection(Passage):
    section_text: str = strawberry.field(description="The section around it, up to about 12,000 characters.")
    area: str
    version: str | None
    has_pdf: bool


@strawberry.type
class EmbeddingStatus:
    model: str = strawberry.field(description="The embedding model that serves.")
    next_model: str | None = strawberry.field(description="The one that takes over once it has embedded every passage.")
    passages: int
    embedded: int = strawberry.field(description="By the next model if there is one, else by the one that serves.")
    problem: str | None = strawberry.field(description="What is holding the change up.")


@query(DOCS_READ)
async def search(
    work: Work, actor: Actor, query: str, first: int = service.RESULTS, rerank: bool = True
) -> list[Passage]:
    """The passages that best match, by words and by meaning. A document's exact code gives that document."""
    return [Passage(**vars(found)) for found in await service.search(work, actor, query, first, rerank=rerank)]


@query(DOCS_READ)
async def passage(work: Work, actor: Actor, id: strawberry.ID) -> PassageInSection:
    return PassageInSection(**vars(await service.fetch(work, actor, id)))


@query(OPERATOR)
async def embedding_status(work: Work, actor: Actor) -> EmbeddingStatus:
    return EmbeddingStatus(**vars(await progress.embedding_status(work, actor)))


FIELDS = {"Query": [search, passage, embedding_status]}
