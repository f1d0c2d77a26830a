"""Takes an erased person's name and addresses out of the records that stay."""

import re
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import ARRAY, Text, bindparam, cast, func, or_, select, update

from relevo.agents.tables import Agent, AgentVersion
from relevo.audit.service import entry_words
from relevo.audit.tables import AuditEntry
from relevo.identity.tables import Person, Role
from relevo.runtime import Work
from relevo.tools.tables import ToolCallRecord

ENTRIES_AT_ONCE = 2_000

_REWRITE = (
    update(AuditEntry.__table__)  # type: ignore[arg-type]
    .where(AuditEntry.id == bindparam("entry"))
    .values(words=func.array_to_tsvector(bindparam("found_by", type_=ARRAY(Text))))
)


def pseudonym(person_id: int) -> str:
    """The same everywhere, so that the log still shows what one account did."""
    return f"erased-{person_id}"


def disguiser(emails: Collection[str], names: Collection[str], alias: str) -> Callable[[Any], Any]:
    """For a JSON value. An email goes wherever it stands whole, and a name only where it is the whole text."""
    email = re.compile(rf"(?<![\w.+-])(?:{'|'.join(map(re.escape, emails))})(?![\w-]|\.\w)", re.IGNORECASE)

    def disguise(value: Any) -> Any:
        if isinstance(value, str):
            return alias if value in names else email.sub(alias, value)
        if isinstance(value, dict):
            return {email.sub(alias, key): disguise(item) for key, item in value.items()}
        return [disguise(item) for item in value] if isinstance(value, list) else value

    return disguise


async def pseudonymise(work: Work, person: Person) -> None:
    emails, names = await _known_as(work, person)
    alias = pseudonym(person.id)
    disguise, address_only = disguiser(emails, names, alias), disguiser(emails, (), alias)

    def names_them(*columns: Any, texts: Collection[str] = emails) -> Any:
        return or_(*(cast(column, Text).icontains(text, autoescape=True) for column in columns for text in texts))

    # The operator's log names each organisation's first administrator, and holds attempts on unknown accounts.
    logs = select(Person.organisation_id).where(Person.is_operator | (Person.id == person.id))
    is_ours = AuditEntry.organisation_id == person.organisation_id
    entries = select(AuditEntry.__table__).where(
        AuditEntry.organisation_id.in_(logs) | AuditEntry.organisation_id.is_(None),
        (AuditEntry.person_id == person.id)
        | names_them(AuditEntry.email, AuditEntry.target, AuditEntry.details)
        | (is_ours & names_them(AuditEntry.target, AuditEntry.details, texts=names or emails)),
    )
    async for some in (await work.db.stream(entries)).partitions(ENTRIES_AT_ONCE):
        rewritten = []
        for entry in some:
            is_theirs = entry.person_id == person.id or (entry.person_id is None and entry.email in emails)
            told = {
                "email": alias if is_theirs else entry.email,
                "action": entry.action,
                "target": disguise(entry.target),
                "address": "" if is_theirs else entry.address,
            }
            details = disguise(entry.details)
            rewritten.append({**told, "entry": entry.id, "details": details, "found_by": entry_words(told, details)})
        await work.db.execute(_REWRITE, rewritten)

    # Other people's agents that wrote to them, and the record of the notices that they were sent.
    versions = select(AgentVersion).join(Agent).where(Agent.organisation_id == person.organisation_id)
    for version in await work.db.scalars(versions.where(names_them(AgentVersion.recipients))):
        version.recipients, version.definition = address_only(version.recipients), address_only(version.definition)
    calls = select(ToolCallRecord).where(ToolCallRecord.organisation_id == person.organisation_id)
    for call in await work.db.scalars(calls.where(names_them(ToolCallRecord.arguments))):
        call.arguments = address_only(call.arguments)
    await work.db.flush()


async def _known_as(work: Work, person: Person) -> tuple[set[str], set[str]]:
    """Their emails and names, present and past, without the emails that have passed to someone else."""
    emails, names = {person.email}, {person.name}
    changes = select(AuditEntry.target, AuditEntry.details).where(
        AuditEntry.organisation_id == person.organisation_id,
        AuditEntry.action.in_(("person.update", "person.activate", "person.deactivate")),
        AuditEntry.created_at >= person.created_at,
    )
    email = person.email
    for target, details in await work.db.execute(changes.order_by(AuditEntry.id.desc())):
        if target == email:
            email = details.get("email", {}).get("from", email)
            emails.add(email)
            names.add(details.get("name", {}).get("from", person.name))
    others = await work.db.scalars(select(Person.email).where(Person.email.in_(emails), Person.id != person.id))
    # A person called `admin` must not rename the role in every entry.
    roles = await work.db.scalars(select(Role.name).where(Role.organisation_id == person.organisation_id))
    return emails - set(others), names - set(roles)
