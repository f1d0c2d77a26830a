"""The documents, SQL tools and agent of Distribuciones Valdeolmo, an invented wholesale distributor."""

from collections.abc import Sequence
from functools import partial
from importlib.resources import files

from sqlalchemy import select

from relevo.agents import definition as agents
from relevo.agents.service import own_agents, store
from relevo.agents.tables import Agent
from relevo.demo.database import DEMO_SOURCE, load_demo_database
from relevo.demo.database_loading import reader_name
from relevo.documents.drafts import read_draft
from relevo.documents.submission import Submitted, submit
from relevo.documents.tables import Document, State
from relevo.documents.versions import family_of
from relevo.identity.actor import Actor
from relevo.identity.organisations import own_organisation
from relevo.identity.permissions import create_area
from relevo.identity.rights import load_actor
from relevo.packs.switching import switch_pack
from relevo.runtime import Work
from relevo.sources.service import open_source
from relevo.sqltools.definition import read_definition
from relevo.sqltools.files import read_file
from relevo.sqltools.publishing import publish_planned
from relevo.sqltools.resolution import resolve
from relevo.sqltools.tables import SqlTool, ToolVersion

RESTRICTED_AREA = "rrhh"


async def load_demo(work: Work, actor: Actor) -> list[Submitted]:
    """Loads only what was never loaded, so a demo document that someone changed or retired stays so."""
    await create_area(work, actor, RESTRICTED_AREA, "Recursos Humanos")
    documents = sorted((files("relevo.demo") / "documents").iterdir(), key=lambda file: file.name)
    drafts = [read_draft(file.name, file.read_bytes()) for file in documents]
    loaded = set(
        await work.db.scalars(
            select(Document.family).where(
                Document.organisation_id == actor.organisation_id,
                Document.family.in_([family_of(draft.code) for draft in drafts]),
                Document.state != State.FAILED,
            )
        )
    )
    return await submit(work, actor, [draft for draft in drafts if family_of(draft.code) not in loaded])


async def load_feature_demos(work: Work, actor: Actor) -> None:
    """A pack that an administrator has switched off stays off, and gets nothing."""
    for feature in work.runtime.catalogue.features:
        if feature.pack and feature.pack.name not in (await own_organisation(work, actor)).packs:
            await switch_pack(work, actor, feature.pack.name, on=True)
            actor = await load_actor(work, actor.id)
        if feature.demo and not (feature.pack and feature.pack.name in actor.packs_off):
            await feature.demo(work, actor)


async def load_demo_tools(work: Work, actor: Actor) -> list[ToolVersion]:
    """Brings the demo's database up to today, and starts publishing those of its tools whose names are free."""
    source = await load_demo_database(work, actor)
    if source.username != reader_name(source.database):
        return []
    taken = set(await work.db.scalars(select(SqlTool.name).where(SqlTool.organisation_id == actor.organisation_id)))
    reader, planned = await open_source(work, actor, DEMO_SOURCE), {}
    for file in (files("relevo.demo") / "tools").iterdir():
        if (definition := read_definition(read_file(file.read_bytes())[0])).name not in taken:
            planned[definition.name] = definition, await reader.read(partial(resolve, definition))
    return await publish_planned(work, actor, planned)


async def load_demo_agent(work: Work, actor: Actor, publishing: Sequence[ToolVersion]) -> Agent | None:
    """Only along with its tool, so one that was deleted stays so. Unvetted, because that tool is not yet published."""
    agent = agents.read_definition(read_file((files("relevo.demo") / "agent.yaml").read_bytes())[0])
    if not any(version.definition["name"] in agent.reach for version in publishing):
        return None
    existing = await work.db.scalar(own_agents(actor).where(Agent.name == agent.name))
    return existing or await store(work, actor, agent, [{"id": actor.id, "email": actor.email}])
