"""Which employees a person reaches, and what they are told of each one's leave."""

from datetime import date

from sqlalchemy import ColumnElement, Select, and_, exists, false, func, or_, select

from infra.errors import Invalid, NotFound
from infra.text import folded, words_of
from relevo.identity.actor import Actor, Permission
from relevo.packs.timeclock.tables import PROTECTED_LEAVE, Employee, LeaveKind, TeamManager
from relevo.runtime import Work

USE = "timeclock.use"
MANAGE = "timeclock.manage"
PERMISSIONS = (
    Permission(
        USE,
        "Clock in, and see one's own hours and those of the teams that one manages",
        "Fichar, y ver las horas propias y las de los equipos que se dirigen",
    ),
    Permission(
        MANAGE,
        "See everyone's hours, and manage staff, contracts, leave and imports",
        "Ver las horas de todos, y gestionar plantilla, contratos, ausencias e importaciones",
    ),
)
MAX_CANDIDATES = 8


def reach(actor: Actor) -> ColumnElement[bool]:
    """The one condition on `Employee`: oneself and the teams that one manages, or everyone with MANAGE."""
    own_organisation = Employee.organisation_id == actor.organisation_id
    if actor.can(MANAGE):
        return own_organisation
    if not actor.can(USE):
        return false()
    managed = select(TeamManager.team_id).where(TeamManager.person_id == actor.id)
    return own_organisation & or_(Employee.person_id == actor.id, Employee.team_id.in_(managed))


def employed_since(day: date) -> ColumnElement[bool]:
    """Leaves out those who had left before `day`."""
    return or_(Employee.left_on.is_(None), Employee.left_on >= day)


def reachable(actor: Actor) -> Select[Employee]:
    return select(Employee).where(reach(actor))


async def own_employee(work: Work, actor: Actor) -> Employee | None:
    return await work.db.scalar(reachable(actor).where(Employee.person_id == actor.id))


async def manages_others(work: Work, actor: Actor) -> bool:
    if actor.can(MANAGE):
        return True
    return actor.can(USE) and bool(await work.db.scalar(select(exists().where(TeamManager.person_id == actor.id))))


def no_such_employee() -> NotFound:
    return NotFound(
        "Nobody like that is among the people whose hours you may see. Check the name.",
        es="No hay nadie así entre las personas cuyas horas puedes ver. Revisa el nombre.",
    )


async def get_employee(work: Work, actor: Actor, employee_id: int, *, lock: bool = False) -> Employee:
    """`lock` makes writes to one employee's record take turns."""
    found = reachable(actor).where(Employee.id == employee_id)
    employee = await work.db.scalar(found.with_for_update(key_share=True) if lock else found)
    if employee is None:
        raise no_such_employee()
    return employee


def named_like(name: str) -> ColumnElement[bool]:
    """Each word of `name` starts a word of theirs, or it is their staff number."""
    starts = [Employee.plain_name.regexp_match(rf"(^|[\s'\u2019(.,-]){word}") for word in words_of(name)[:10]]
    return or_(func.lower(Employee.code) == folded(name), and_(*starts) if starts else false())


async def find_employee(work: Work, actor: Actor, name: str) -> Employee:
    """By a whole name, some of its words or a staff number. Those out of reach read as if they didn't exist."""
    found = await work.db.scalars(reachable(actor).where(named_like(name)).order_by(Employee.plain_name, Employee.id))
    candidates, words = found.all(), set(words_of(name))
    # "Ana" is Ana Ruiz, not Anabel. A mere beginning names nobody: it may be the whole name of someone out of reach.
    whole_words = [one for one in candidates if words <= set(words_of(one.name))]
    exact = [one for one in candidates if folded(name) in (one.plain_name, folded(one.code or ""))]
    match exact or whole_words:
        case []:
            raise no_such_employee()
        case [employee]:
            return employee
        case several:
            listed = ", ".join(f"{one.name} ({one.code})" if one.code else one.name for one in several[:MAX_CANDIDATES])
            listed += ", …" if len(several) > MAX_CANDIDATES else ""
            raise Invalid(
                f"Several people match: {listed}. Give the full name or the staff number.",
                es=f"Coinciden varias personas: {listed}. Indica el nombre completo o el número de empleado.",
            )


def public_kind(kind: str) -> LeaveKind:
    """All that a model or a colleague may be told. Protected leave can't be told from `other`."""
    return LeaveKind(kind) if kind in set(LeaveKind) - PROTECTED_LEAVE else LeaveKind.OTHER


def kind_for(actor: Actor, employee: Employee, kind: str) -> LeaveKind:
    """For a screen or a report, never for a model: the employee and those with MANAGE see the real kind."""
    return LeaveKind(kind) if actor.can(MANAGE) or employee.person_id == actor.id else public_kind(kind)
