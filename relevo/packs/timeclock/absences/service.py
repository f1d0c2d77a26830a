"""Who may see absence patterns. No result is stored, and none starts anything."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import delete, exists, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Forbidden, Language
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.packs.timeclock.absences.rules import WINDOW_DAYS, Pattern, due_days, pattern_of
from relevo.packs.timeclock.absences.tables import PatternsOn
from relevo.packs.timeclock.access import MANAGE
from relevo.packs.timeclock.insights.scope import Member, Scope, records_in
from relevo.packs.timeclock.insights.wording import Voice
from relevo.runtime import Work

CAVEAT: dict[Language, str] = {
    "en": "This describes past days by fixed rules. A day with no clockings may be a gap in the record, "
    "and no score is a ground for a decision about anyone.",
    "es": "Esto describe días pasados con reglas fijas. Un día sin fichajes puede ser un hueco del registro, "
    "y ninguna puntuación justifica una decisión sobre nadie.",
}


async def patterns_are_on(work: Work, organisation_id: int) -> bool:
    return bool(await work.db.scalar(select(exists().where(PatternsOn.organisation_id == organisation_id))))


async def switch_patterns(work: Work, actor: Actor, *, on: bool) -> None:
    actor.require(MANAGE)
    adding = insert(PatternsOn).values(organisation_id=actor.organisation_id).on_conflict_do_nothing()
    removing = delete(PatternsOn).where(PatternsOn.organisation_id == actor.organisation_id)
    if await work.db.scalar((adding if on else removing).returning(PatternsOn.organisation_id)):
        await record(work, actor, "timeclock_patterns.enable" if on else "timeclock_patterns.disable")


async def patterns_in(work: Work, actor: Actor, scope: Scope) -> list[tuple[Member, Pattern]]:
    """The highest first, whatever the scope's period. A look at anyone else's is written to the audit log."""
    if not await patterns_are_on(work, actor.organisation_id):
        raise Forbidden(
            "Absence patterns are off. Whoever manages the time clock can switch them on, under History.",
            es="Los patrones de ausencia están desactivados. Quien gestiona el control horario puede activarlos.",
        )
    window = replace(scope, first=scope.today - timedelta(WINDOW_DAYS), last=scope.today)
    found = [
        (member, pattern_of(due_days(one), one.today, Voice(actor.language)))
        async for member, one in records_in(work, window, year=False)
    ]
    if not scope.is_own:
        await record(work, actor, "timeclock_patterns.view", scope.name or "", {"people": len(found)})
    return sorted(found, key=lambda pair: -(pair[1].score if pair[1].score is not None else -1))
