"""What must exist before the first job: people, a SQL source and its tool, a document, agents and employees."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bench.faults.plan import Job
from infra.database import database_url
from relevo.agents import service as agents
from relevo.documents.drafts import read_draft
from relevo.documents.jobs import follow_jobs
from relevo.documents.submission import submit_one
from relevo.identity.actor import Actor, area_permission
from relevo.identity.organisations import found_installation
from relevo.identity.people import create_person
from relevo.identity.permissions import create_area
from relevo.identity.rights import load_actor, local_actor
from relevo.identity.tokens import issue_token
from relevo.runtime import Runtime
from relevo.sqltools import publishing
from tests.support.company import Company
from tests.support.people import People
from tests.support.sql import Database

LANDMARK = "lighthouse"
# Those who search can't read it: a result is withheld from the model once a document in it has been retired.
AREA = "drafts"
# Keeps each person under their limits of agents, runs and pending changes.
JOBS_PER_PERSON = 200
_GROUPS = {"turn": "asker", "search": "asker", "document": "editor", "conversion": "editor", "approval": "editor"}
_RIGHTS: dict[str, tuple[str, list[str]]] = {
    "asker": ("user", ["sources.erp.use"]),
    "editor": ("user", ["docs.manage", area_permission(AREA)]),
    "builder": ("admin", []),
}


@dataclass
class Cast:
    """Each is by a job's token."""

    bearers: dict[str, str] = field(default_factory=dict)
    agents: dict[str, str] = field(default_factory=dict)
    employees: dict[str, int] = field(default_factory=dict)


def tool_named(name: str) -> dict[str, Any]:
    return {
        "name": name,
        "description": "What was sold to a customer.",
        "source": "erp",
        "table": "sales",
        "filters": [{"column": "customer", "name": "customer"}],
        "totals": [{"sum": "amount", "name": "sold"}],
    }


async def seed(runtime: Runtime, jobs: Sequence[Job]) -> Cast:
    """Needs a worker."""
    async with runtime.work() as work:
        await found_installation(work, email="admin@example.com", name="Admin", password=secrets.token_hex(12))
        admin = await local_actor(work, None)
        await create_area(work, admin, AREA)
    company = await Company.found(runtime, admin, People(runtime, admin))
    await asyncio.gather(_publish_tool(runtime, company.admin, jobs), _load_landmark(runtime, company.admin))
    cast, people = Cast(), dict[str, tuple[Actor, str]]()
    for job in jobs:
        group = _GROUPS.get(job.kind, "builder")
        name = f"{group}{job.number % (2 + len(jobs) // JOBS_PER_PERSON)}"
        if name not in people:
            people[name] = await _person(runtime, company.admin, name, group)
        actor, cast.bearers[job.token] = people[name]
        if job.kind.startswith("agent"):
            async with runtime.work() as work:
                cast.agents[job.token] = str((await agents.apply(work, actor, [_agent(job)]))[0].id)
        elif job.kind == "summary":
            cast.employees[job.token] = (await company.employee(job.token, account=False, hours=None)).id
    return cast


async def _person(runtime: Runtime, admin: Actor, name: str, group: str) -> tuple[Actor, str]:
    role, more = _RIGHTS[group]
    async with runtime.work() as work:
        person = await create_person(
            work, admin, email=f"{name}@example.com", name=name, password=None, role=role, extra_permissions=more
        )
        actor = await load_actor(work, person.id)
        return actor, await issue_token(work, actor)


async def _publish_tool(runtime: Runtime, admin: Actor, jobs: Sequence[Job]) -> None:
    """The source is on Relevo's own Postgres server, so it goes down with it."""
    shop = Database(database_url(runtime.settings)).__enter__()
    shop.execute(
        "CREATE TABLE sales (customer text PRIMARY KEY, amount int NOT NULL)",
        "INSERT INTO sales VALUES " + ", ".join(f"('{job.token}', {job.amount})" for job in jobs),
    )
    await shop.register(runtime, admin)
    async with runtime.work() as work:
        (version,) = await publishing.apply(work, admin, [tool_named("sales")])
    await publishing.checked_version(runtime, admin, version.id)


async def _load_landmark(runtime: Runtime, admin: Actor) -> None:
    draft = read_draft("coast.md", f"# The coast\n\nThe {LANDMARK} is white.".encode(), area="general")
    async with runtime.work() as work:
        job_id = (await submit_one(work, admin, draft)).job_id
    async for _ in follow_jobs(runtime, admin, [job_id] if job_id else []):
        pass


def _agent(job: Job) -> dict[str, Any]:
    if job.kind == "agent report":
        return {"name": job.token, "instruction": f"Total sales for {job.token}", "tools": ["sales"]}
    steps = [
        {"call": "sales", "arguments": {"customer": job.token}},
        {"notify": "Sales", "message": f"{job.token} sold {{totals.sold}}"},
    ]
    return {"name": job.token, "steps": steps}
