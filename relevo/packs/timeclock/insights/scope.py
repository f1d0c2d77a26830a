"""Whom and when a question is about. Every reading starts here, so here is where reach is checked."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import BigInteger, ColumnElement, any_, literal, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from infra.errors import Forbidden, NotFound
from infra.text import folded, words_of
from relevo.identity.actor import Actor
from relevo.packs.timeclock import access
from relevo.packs.timeclock.engine import Record
from relevo.packs.timeclock.insights.periods import read_period
from relevo.packs.timeclock.record.loading import load_records
from relevo.packs.timeclock.record.zones import organisation_zone, zone_of
from relevo.packs.timeclock.tables import Employee, Leave, LeaveKind, Team, TeamManager
from relevo.runtime import Work

LOADED_AT_ONCE = 100
# Pairing is pure Python, so a thread would still hold the interpreter. It gives way to chat this often instead.
SLICE_SECONDS = 0.003
BUSY_SECONDS = 0.0002


class Member(NamedTuple):
    id: int
    name: str
    team: str | None = None


@dataclass(frozen=True)
class Person:
    """By id or by name, or with neither the one who asks."""

    which: int | str | None = None


@dataclass(frozen=True)
class Staff:
    """A team by id or by name, or with neither all whom the one who asks manages."""

    team: UUID | str | None = None


@dataclass(frozen=True)
class Scope:
    members: Sequence[Member]
    first: date
    last: date
    now: datetime
    today: date
    is_person: bool
    is_own: bool = False
    # The person's or the team's. None for all whom the actor manages.
    name: str | None = None

    @property
    def ids(self) -> list[int]:
        return [member.id for member in self.members]


async def scope_of(work: Work, actor: Actor, whom: Person | Staff, period: str, now: datetime) -> Scope:
    """One person's period is by their centre's calendar, and a team's by the organisation's."""
    actor.require(access.USE)
    if isinstance(whom, Person):
        employee = await _employee(work, actor, whom.which)
        today = now.astimezone(await zone_of(work, employee)).date()
        member, is_own = Member(employee.id, _plain(employee.name)), employee.person_id == actor.id
        return Scope([member], *read_period(period, today), now, today, True, is_own, member.name)
    if not await access.manages_others(work, actor):
        raise Forbidden(
            "You can see only your own hours. Ask whoever manages your team about the others'.",
            es="Solo puedes ver tus propias horas. Pregunta por las demás a quien dirige tu equipo.",
        )
    today = now.astimezone(await organisation_zone(work, actor.organisation_id)).date()
    first, last = read_period(period, today)
    team = await _team(work, actor, whom.team) if whom.team else None
    rows = await work.db.execute(
        select(Employee.id, Employee.name, Team.name)
        .outerjoin(Team)
        .where(access.reach(actor), access.employed_since(first), Team.id == team.id if team else _managed(actor))
        .order_by(Employee.plain_name, Employee.id)
    )
    members = [Member(id, _plain(name), team_name) for id, name, team_name in rows]
    return Scope(members, first, last, now, today, False, name=team.name if team else None)


async def each_record(
    work: Work, ids: Sequence[int], first: date, last: date, now: datetime, *, year: bool
) -> AsyncIterator[tuple[int, Record]]:
    """In the order of `ids`, and without holding up the process's other work. It checks no right."""
    for start in range(0, len(ids), LOADED_AT_ONCE):
        some = ids[start : start + LOADED_AT_ONCE]
        records = await load_records(work, some, first, last, now, year=year)
        began = time.perf_counter()
        for id in some:
            if time.perf_counter() - began > SLICE_SECONDS:
                await _give_way()
                began = time.perf_counter()
            if id in records:
                yield id, records[id]


async def _give_way() -> None:
    """For a moment if the event loop has nothing else to do, and for longer if it has."""
    before = time.thread_time()
    await asyncio.sleep(0.001)
    if time.thread_time() - before > BUSY_SECONDS:
        await asyncio.sleep(2 * SLICE_SECONDS)


async def records_in(work: Work, scope: Scope, *, year: bool) -> AsyncIterator[tuple[Member, Record]]:
    """With `year`, each record holds all that has passed of the year in which the period ends."""
    last = max(scope.last, min(scope.today, date(scope.last.year, 12, 31))) if year else scope.last
    members = {member.id: member for member in scope.members}
    async for id, record in each_record(work, scope.ids, scope.first, last, scope.now, year=year):
        yield members[id], record


async def leave_in(work: Work, scope: Scope) -> dict[int, LeaveKind]:
    """The latest leave of each member who has any in the period, as a colleague or a model may know it."""
    rows = await work.db.execute(
        select(Leave.employee_id, Leave.kind)
        .where(Leave.employee_id == among(scope.ids), Leave.first_day <= scope.last)
        .where(Leave.last_day.is_(None) | (Leave.last_day >= scope.first))
        .order_by(Leave.first_day)
    )
    return {id: access.public_kind(kind) for id, kind in rows}


def among(ids: Sequence[int]) -> Any:
    """One parameter however many they are."""
    return any_(literal(list(ids), ARRAY(BigInteger)))


def _plain(name: str) -> str:
    """Some clocks export an address in place of a name, and no address may reach a model."""
    return name.partition("@")[0] or name


def _managed(actor: Actor) -> ColumnElement[bool]:
    managed = select(TeamManager.team_id).where(TeamManager.person_id == actor.id)
    return true() if actor.can(access.MANAGE) else Team.id.in_(managed)


async def _employee(work: Work, actor: Actor, which: int | str | None) -> Employee:
    if isinstance(which, int):
        return await access.get_employee(work, actor, which)
    if which:
        return await access.find_employee(work, actor, which)
    if own := await access.own_employee(work, actor):
        return own
    raise NotFound(
        "You have no working-time record yet. Clock in under Time clock, or ask about a person or a team.",
        es="Aún no tienes registro de jornada. Ficha en Control horario, o pregunta por una persona o un equipo.",
    )


async def _team(work: Work, actor: Actor, which: UUID | str) -> Team:
    own = select(Team).where(Team.organisation_id == actor.organisation_id, _managed(actor)).order_by(Team.name)
    teams = (await work.db.scalars(own)).all()
    found = [team for team in teams if which == team.id or folded(str(which)) == folded(team.name)]
    found = found or [team for team in teams if set(words_of(str(which))) <= set(words_of(team.name))]
    if len(found) == 1:
        return found[0]
    names = ", ".join(team.name for team in (found or teams)[:20]) or "—"
    raise NotFound(
        f"That names no one team of yours. Choose from: {names}.",
        es=f"Eso no identifica a uno de tus equipos. Elige entre: {names}.",
    )
