"""What the tests of agents share."""

from sqlalchemy import select

from relevo.demo.service import load_demo_agent, load_demo_tools
from relevo.notices.tables import Notice
from relevo.sqltools.publishing import checked_version

STORY = """run { id status failure failureCode denied version trigger } text
    timeline { kind title ok text rows recipients { email fate hasText hasExcel reason } }"""


class Desk:
    """One person's agents, through the API."""

    def __init__(self, api):
        self.api = api

    async def save(self, id=None, **definition):
        saving = "mutation($id: UUID, $definition: JSON!) { saveAgent(id: $id, definition: $definition) { id } }"
        return (await self.api.graphql(saving, id=id, definition=definition))["saveAgent"]["id"]

    async def start(self, agent, rehearsal=False):
        starting = "mutation($id: UUID!, $dry: Boolean!) { runAgent(id: $id, rehearsal: $dry) { id } }"
        return (await self.api.graphql(starting, id=str(agent), dry=rehearsal))["runAgent"]["id"]

    async def ended(self, run):
        following = f"subscription($id: UUID!) {{ agentRunProgress(id: $id) {{ {STORY} }} }}"
        story = [data async for data in self.api.subscribe(following, id=str(run))][-1]["agentRunProgress"]
        return story | story["run"]

    async def run(self, agent, rehearsal=False):
        return await self.ended(await self.start(agent, rehearsal))

    async def runs(self, agent):
        listing = "query($id: UUID!) { agentRuns(agentId: $id) { nodes { id status trigger } } }"
        return (await self.api.graphql(listing, id=str(agent)))["agentRuns"]["nodes"]


async def notices(runtime, person):
    async with runtime.work() as work:
        return (await work.db.scalars(select(Notice).where(Notice.person_id == person.id).order_by("created_at"))).all()


async def demo_agent(runtime, admin):
    """With the demo's database and tools. Needs a worker."""
    async with runtime.work() as work:
        versions = await load_demo_tools(work, admin)
        agent = await load_demo_agent(work, admin, versions)
    for version in versions:
        assert not (await checked_version(runtime, admin, version.id)).failure
    return agent
