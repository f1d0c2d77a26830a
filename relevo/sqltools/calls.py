"""A definition and its plan as a tool that the gate can call."""

from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import orjson
from pydantic import BaseModel

from infra.errors import TooLarge
from infra.sql.reader import Reader
from infra.sql.session import Session
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sources.access import source_permission
from relevo.sources.service import open_source
from relevo.sqltools import ranking, reading
from relevo.sqltools.access import read_source
from relevo.sqltools.arguments import given_in, input_model
from relevo.sqltools.definition import Definition
from relevo.sqltools.excel import Attachment
from relevo.sqltools.notes import notes
from relevo.sqltools.plan import Plan
from relevo.sqltools.results import Result, headings, output_model
from relevo.sqltools.statements import Selection, Statements
from relevo.tools.tool import RESULT_BYTES, Source, Tool, ToolClass, ToolContext

SOURCE_KIND = "tool"
# Kept free for the notes, the link and the counts, whose sizes are known only after the rows were read.
_SPARE_BYTES = 1_200


class Runnable:
    """It keeps its schemas, its statements and its source's pool, so it serves only while the source is the same."""

    def __init__(self, id: str, definition: Definition, plan: Plan, *, flagged: bool = False) -> None:
        self.id, self.definition, self.plan = id, definition, plan
        self._flagged = flagged
        self._opened: tuple[Reader, Statements] | None = None
        self._head: dict[str, Any] = {
            "id": id,
            "title": definition.heading,
            "columns": headings(plan.fields),
            "total_columns": headings(plan.totals),
        }
        self._overhead = len(orjson.dumps(self._head)) + _SPARE_BYTES

    @cached_property
    def tool(self) -> Tool[BaseModel, Result]:
        return Tool(
            name=self.definition.name,
            description=_description(self.definition),
            kind=ToolClass.READ,
            permission=source_permission(self.definition.source),
            input=input_model(self.plan),
            output=output_model(self.plan),
            run=self._run,
            sources=lambda result: [Source(SOURCE_KIND, result.id, result.title)],
        )

    @cached_property
    def text(self) -> str:
        return ranking.described(self.definition, self.plan)

    @cached_property
    def stems(self) -> frozenset[str]:
        return ranking.stems(f"{self.definition.name} {self.text}")

    async def sql(self, work: Work, actor: Actor, arguments: BaseModel) -> str:
        """The statement that gives the rows, with no values in it."""
        _, statements, chosen = await self._prepare(work, actor, arguments)
        lists = self.plan.columns or self.plan.groups
        bound = statements.rows(chosen, reading.MAX_EXPORT_ROWS) if lists else statements.totals(chosen)
        return str(bound.compile().construct_expanded_state().statement)

    async def first_rows(self, work: Work, actor: Actor, arguments: BaseModel, most: int) -> Result:
        reader, statements, chosen = await self._prepare(work, actor, arguments)
        found = await read_source(
            work, reader, lambda session: reading.read(session, statements, chosen, RESULT_BYTES, most=most)
        )
        return self._result(found, reader.time_zone, notes(self.plan, found, actor.language, flagged=self._flagged))

    async def _run(self, context: ToolContext, arguments: BaseModel) -> Result:
        work, actor, room = context.work, context.actor, context.result_bytes - self._overhead
        reader, statements, chosen = await self._prepare(work, actor, arguments)
        tell = partial(notes, self.plan, language=actor.language, flagged=self._flagged)

        def read(session: Session) -> reading.Found:
            found = reading.read(session, statements, chosen, room)
            if found.is_cut:
                with suppress(TooLarge):
                    rows = reading.all_rows(session, statements, chosen)
                    attachment.fill(
                        self._result(found, reader.time_zone, tell(found, in_file=True)), rows.columns, rows
                    )
            return found

        with Attachment(reader.time_zone, actor.language) as attachment:
            found = await read_source(work, reader, read)
            url = await attachment.link_if_possible(work.runtime)
        return self._result(found, reader.time_zone, tell(found, exported=url is not None), url)

    async def _prepare(self, work: Work, actor: Actor, arguments: BaseModel) -> tuple[Reader, Statements, Selection]:
        actor.require(self.tool.permission)
        if self._opened is None:
            reader = await open_source(work, actor, self.definition.source)
            self._opened = reader, Statements(self.plan, reader.engine_kind, reader.dialect, reader.time_zone)
        reader, statements = self._opened
        return reader, statements, statements.choose(given_in(arguments), actor)

    def _result(self, found: reading.Found, zone: str, told: list[str], url: str | None = None) -> Result:
        fields: dict[str, Any] = {
            "time_zone": zone,
            "notes": told,
            "row_count": found.matching,
            "totals": found.totals,
            "excel_url": url,
            "rows": found.rows,
            "cut": {"rows": {"of": found.listed, "shown": len(found.rows)}} if found.is_cut else {},
        }
        # The gate validates it.
        return self.tool.output.model_construct(**self._head, **fields)


def _description(definition: Definition) -> str:
    meaning = definition.meaning
    lines = {
        "Definition": meaning.definition,
        "One row is": meaning.grain,
        "Also called": ", ".join(meaning.synonyms),
        "Caveats": " ".join(meaning.caveats),
        "Scope": definition.scope and "only the caller's own rows.",
    }
    return "\n".join([definition.description, *(f"{name}: {said}" for name, said in lines.items() if said)])
