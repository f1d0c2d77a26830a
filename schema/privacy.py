"""Exporting and erasing a person's or an organisation's data."""

from datetime import date

import strawberry

from relevo.identity.actor import Actor
from relevo.privacy import erasing, exporting
from relevo.runtime import Work
from schema.access import ADMINISTRATOR, OPERATOR, SIGNED_IN, mutation, query
from schema.ids import number_of


@strawberry.type
class ExportedTable:
    name: str
    rows: int


@strawberry.type
class DataExport:
    path: str = strawberry.field(description="GET it with the same token for the zip.")
    file_name: str
    tables: list[ExportedTable]


@strawberry.type
class Erasure:
    name: str = strawberry.field(description="What confirms it: the person's email or the organisation's name.")
    notes: list[str] = strawberry.field(description="What is kept, and what stops working.")
    kept_until: date | None


async def _export(work: Work, export: exporting.Export) -> DataExport:
    owner = export.owner
    path = f"/data/people/{owner.person_id}" if owner.person_id else f"/data/organisations/{owner.organisation_id}"
    counts = await exporting.count_rows(work, export)
    tables = [ExportedTable(name=name, rows=rows) for name, rows in counts.items()]
    return DataExport(path=path, file_name=export.file_name, tables=tables)


def _erasure(actor: Actor, erasure: erasing.Erasure) -> Erasure:
    return Erasure(name=erasure.name, notes=erasure.told(actor.language), kept_until=erasure.kept_until)


@query(SIGNED_IN)
async def person_export(work: Work, actor: Actor, id: strawberry.ID | None = None) -> DataExport:
    """The caller's own. An administrator may name someone else, and gets none of their conversations or memoirs."""
    return await _export(work, await exporting.person_export(work, actor, None if id is None else number_of(id)))


@query(ADMINISTRATOR)
async def organisation_export(work: Work, actor: Actor, id: strawberry.ID | None = None) -> DataExport:
    """The caller's own. The operator may name one that was erased, and gets the records that it has to keep."""
    return await _export(work, await exporting.organisation_export(work, actor, None if id is None else number_of(id)))


@query(ADMINISTRATOR)
async def person_erasure(work: Work, actor: Actor, id: strawberry.ID) -> Erasure:
    """What `erasePerson` would do."""
    return _erasure(actor, await erasing.person_erasure(work, actor, number_of(id)))


@query(OPERATOR)
async def organisation_erasure(work: Work, actor: Actor, id: strawberry.ID) -> Erasure:
    """What `eraseOrganisation` would do."""
    return _erasure(actor, await erasing.organisation_erasure(work, actor, number_of(id)))


@mutation(ADMINISTRATOR)
async def erase_person(work: Work, actor: Actor, id: strawberry.ID, confirmation: str) -> Erasure:
    """For good. `confirmation` is their email."""
    return _erasure(actor, await erasing.erase_person(work, actor, number_of(id), confirmation))


@mutation(OPERATOR)
async def erase_organisation(work: Work, actor: Actor, id: strawberry.ID, confirmation: str) -> Erasure:
    """For good. `confirmation` is its name."""
    return _erasure(actor, await erasing.erase_organisation(work, actor, number_of(id), confirmation))


FIELDS = {
    "Query": [person_export, organisation_export, person_erasure, organisation_erasure],
    "Mutation": [erase_person, erase_organisation],
}
