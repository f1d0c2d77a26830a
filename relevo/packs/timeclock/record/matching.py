"""Tells which employee each person in a file is, adds those who are new, and links their accounts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import exists, select

from infra.errors import Invalid, TooLarge
from infra.text import checked_name, folded, words_of
from relevo.audit.tables import AuditEntry
from relevo.identity.names import is_email, plain_email
from relevo.identity.tables import Person
from relevo.packs.timeclock import reading
from relevo.packs.timeclock.record.staff import only_centre, take_turn
from relevo.packs.timeclock.record.workplaces import has_account
from relevo.packs.timeclock.tables import Employee
from relevo.runtime import Work

MAX_EMPLOYEES = 50_000


@dataclass
class Match:
    named: reading.Employee
    employee: Employee
    is_new: bool
    # The email of the account that this import links.
    linked: str | None = None


def _name_key(name: str) -> str:
    """`Ruiz, Ana` is `Ana Ruiz`. No other order is: swapped surnames are another person's."""
    surnames, _, given = folded(name).partition(",")
    return f"{given} {surnames}".strip()


def _email_of(named: reading.Employee) -> str | None:
    return email if is_email(email := plain_email(named.email or "")) else None


async def match_staff(
    work: Work, organisation_id: int, people: Sequence[reading.Employee], *, relink: bool
) -> list[Match]:
    """By staff number, else email, else name. Without `relink`, only those who are new are given an account."""
    await take_turn(work, organisation_id)
    own = select(Employee, Person.email).outerjoin(Person).where(Employee.organisation_id == organisation_id)
    emails = {employee: email or employee.email for employee, email in await work.db.execute(own)}
    sure = _by_code_or_email(people, emails)
    by_name = defaultdict(list)
    for employee in emails.keys() - set(sure):
        by_name[_name_key(employee.name)].append(employee)
    doubtful = Counter(_name_key(named.name) for named, found in zip(people, sure, strict=True) if not found)
    centre, matches = await only_centre(work, organisation_id), []
    for named, found in zip(people, sure, strict=True):
        if namesakes := [] if found else by_name[_name_key(named.name)]:
            found = _namesake(named, namesakes, doubtful[_name_key(named.name)], emails[namesakes[0]])
        employee = found or Employee(
            organisation_id=organisation_id,
            name=checked_name(named.name),
            plain_name=folded(named.name),
            centre_id=centre.id if centre else None,
        )
        employee.code, employee.born_on = employee.code or named.code, employee.born_on or named.birth_date
        matches.append(Match(named, employee, is_new=not found))
    newcomers = [match.employee for match in matches if match.is_new]
    if len(emails) + len(newcomers) > MAX_EMPLOYEES:
        raise TooLarge(
            f"An organisation has up to {MAX_EMPLOYEES:,} employees. Check which column names them.",
            es=f"Una organización tiene hasta {MAX_EMPLOYEES} empleados. Revisa qué columna los nombra.",
        )
    unlinked = [match for match in matches if not match.employee.person_id and (relink or match.is_new)]
    await _link(work, organisation_id, unlinked, [*emails, *newcomers])
    work.db.add_all(newcomers)
    await work.db.flush()
    return matches


def _by_code_or_email(people: Sequence[reading.Employee], emails: dict[Employee, str | None]) -> list[Employee | None]:
    by_code = {folded(employee.code): employee for employee in emails if employee.code}
    by_email = {email: employee for employee, email in emails.items() if email}
    found = []
    for named in people:
        coded, addressed = by_code.get(folded(named.code or "")), by_email.get(_email_of(named) or "")
        # Two clocks may each have a number 7.
        has_name = named.name not in (named.code, named.email)
        stranger = coded and has_name and coded.name != coded.code and not _share_a_word(coded.name, named.name)
        if coded and (addressed is not coded if addressed else stranger):
            raise Invalid(
                f"Row {named.row}: number {coded.code} is {coded.name}'s here, not {named.name}'s. Mend one of them.",
                es=f"Fila {named.row}: aquí el número {coded.code} es de {coded.name}, no de {named.name}. Corrígelo.",
            )
        found.append(coded or addressed)
    return found


def _share_a_word(one: str, other: str) -> bool:
    return bool(set(words_of(one)) & set(words_of(other)))


def _namesake(named: reading.Employee, namesakes: Sequence[Employee], claims: int, email: str | None) -> Employee:
    """Clockings given to the wrong person can't be taken back, so any doubt refuses the file."""
    differs = (named.code and namesakes[0].code) or (_email_of(named) and email)
    if len(namesakes) > 1 or claims > 1 or differs:
        raise Invalid(
            f"Row {named.row}: it is not clear which {named.name} this is. "
            "Give each the same staff number or email in the file and under Staff.",
            es=f"Fila {named.row}: no está claro qué {named.name} es. "
            "Pon a cada cual el mismo número o correo en el archivo y en Plantilla.",
        )
    return namesakes[0]


async def _link(work: Work, organisation_id: int, matches: Sequence[Match], staff: Sequence[Employee]) -> None:
    """An account that renamed itself is never linked by name: it could have taken a colleague's."""
    if not matches:
        return
    own_change = (AuditEntry.person_id == Person.id) & (AuditEntry.target == Person.email)
    renamed = exists().where(own_change, AuditEntry.action == "person.update", AuditEntry.details.has_key("name"))
    accounts = await work.db.execute(select(Person, renamed).where(has_account(organisation_id), Person.is_active))
    by_email, by_name = {}, defaultdict(list)
    for person, has_renamed in accounts:
        by_email[person.email] = person
        by_name[_name_key(person.name)].append(None if has_renamed else person)
    taken = {employee.person_id for employee in staff}
    awaited = {employee.email for employee in staff}
    bearers = Counter(_name_key(employee.name) for employee in staff)
    for match in matches:
        employee, name = match.employee, _name_key(match.employee.name)
        if employee.left_on or employee.email:
            continue
        email = _email_of(match.named)
        account = (
            by_email.get(email) if email else by_name[name][0] if len(by_name[name]) == bearers[name] == 1 else None
        )
        if account and account.id not in taken:
            employee.person_id, match.linked = account.id, account.email
            taken.add(account.id)
        elif not account and email not in awaited:
            employee.email = email
            awaited.add(email)
