"""`search` and `fetch`, under the names and in the shapes that ChatGPT's connectors require."""

from pydantic import BaseModel, Field

from relevo.documents.access import DOCS_READ
from relevo.search import service
from relevo.tools.tool import Source, Tool, ToolClass, ToolContext

PASSAGE = "passage"


class SearchInput(BaseModel):
    query: str = Field(description="A question, some key words, or a document's exact code.")


class Result(BaseModel):
    id: str
    title: str
    url: str
    section: str
    page: int | None
    text: str


class SearchOutput(BaseModel):
    results: list[Result]


class FetchInput(BaseModel):
    id: str = Field(description="The id of a passage that `search` returned.")


class Metadata(BaseModel):
    code: str
    version: str | None
    area: str


class FetchOutput(Result):
    metadata: Metadata


async def _search(context: ToolContext, arguments: SearchInput) -> SearchOutput:
    found = await service.search(context.work, context.actor, arguments.query)
    return SearchOutput(results=[Result.model_validate(item, from_attributes=True) for item in found])


async def _fetch(context: ToolContext, arguments: FetchInput) -> FetchOutput:
    found = await service.fetch(context.work, context.actor, arguments.id)
    return FetchOutput(
        id=found.id,
        title=found.title,
        url=found.url,
        section=found.section,
        page=found.page,
        text=found.section_text,
        metadata=Metadata(code=found.code, version=found.version, area=found.area),
    )


def _source(result: Result) -> Source:
    return Source(PASSAGE, result.id, result.title, result.section, result.page, result.url)


SEARCH = Tool(
    name="search",
    description="Search the organisation's documents by words and meaning. Returns up to 10 passages, best first.",
    kind=ToolClass.READ,
    permission=DOCS_READ,
    input=SearchInput,
    output=SearchOutput,
    run=_search,
    sources=lambda output: [_source(result) for result in output.results],
)

FETCH = Tool(
    name="fetch",
    description="Read the whole section that a passage belongs to, with its conditions and exceptions.",
    kind=ToolClass.READ,
    permission=DOCS_READ,
    input=FetchInput,
    output=FetchOutput,
    run=_fetch,
    sources=lambda output: [_source(output)],
)
