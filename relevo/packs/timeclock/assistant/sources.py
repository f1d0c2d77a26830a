"""What an answer cites: the record of one person or of a group, readable while all of them are within reach."""

import hashlib
import re
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import USE, reach
from relevo.packs.timeclock.assistant.tables import CitedGroup
from relevo.packs.timeclock.insights.scope import Scope, among
from relevo.packs.timeclock.tables import Employee
from relevo.runtime import Work

RECORD = "timeclock"
# The day lets the panel open the right week.
_ID = re.compile(r"(?:person(\d{1,18})|staff([0-9a-f]{12}))-\d{8}")


async def cite(work: Work, actor: Actor, scope: Scope) -> str:
    day = f"{min(scope.last, scope.today):%Y%m%d}"
    if scope.is_person:
        return f"person{scope.members[0].id}-{day}"
    ids = sorted(scope.ids)
    digest = hashlib.sha256(f"{actor.organisation_id} {ids}".encode()).hexdigest()[:12]
    group = insert(CitedGroup).values(id=digest, organisation_id=actor.organisation_id, employee_ids=ids)
    await work.db.execute(group.on_conflict_do_nothing())
    return f"staff{digest}-{day}"


async def readable_records(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    cited = [match for id in ids if (match := _ID.fullmatch(id)) and actor.can(USE)]
    stored = select(CitedGroup).where(CitedGroup.organisation_id == actor.organisation_id)
    groups = {
        group.id: group.employee_ids
        for group in await work.db.scalars(stored.where(CitedGroup.id.in_({match[2] for match in cited})))
    }
    about = {
        match[0]: [int(match[1])] if match[1] else groups[match[2]] for match in cited if match[1] or match[2] in groups
    }
    everyone = list({id for members in about.values() for id in members})
    reached = set(await work.db.scalars(select(Employee.id).where(reach(actor), Employee.id == among(everyone))))
    return {id for id, members in about.items() if reached.issuperset(members)}
