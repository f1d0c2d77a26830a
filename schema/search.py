import strawberry

from relevo.documents.access import DOCS_READ
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.search import service
from schema.access import query


@strawberry.type
class Passage:
    id: strawberry.ID
    code: str
    title: str
    section: str
    page: int | None
    text: str
    url: str


@strawberry.type
class PassageInSection(Passage):
    section_text: str = strawberry.field(description="The section around it, up to about 12,000 characters.")
    area: str
    version: str | None
    has_pdf: bool


@query(DOCS_READ)
async def search(work: Work, actor: Actor, query: str, first: int = service.RESULTS) -> list[Passage]:
    """The passages that best match, by words and by meaning. A document's exact code gives that document."""
    return [Passage(**vars(found)) for found in await service.search(work, actor, query, first)]


@query(DOCS_READ)
async def passage(work: Work, actor: Actor, id: strawberry.ID) -> PassageInSection:
    return PassageInSection(**vars(await service.fetch(work, actor, id)))


FIELDS = {"Query": [search, passage]}
