"""Sending a notice. Everything that notifies a person calls `notify`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from uuid import UUID, uuid4

from sqlalchemy import func, select, text

from infra.errors import Invalid, TooLarge
from infra.signals import announcement
from infra.temporal import Queue
from infra.text import storable
from relevo.actions.preview import Words
from relevo.identity.actor import Actor
from relevo.identity.rights import load_actor
from relevo.identity.tables import Person
from relevo.notices import rules
from relevo.notices.detail import Detail, readers_of
from relevo.notices.tables import Channel, Delivery, DeliveryStatus, Notice, PushSubscription
from relevo.outbox.service import request_workflow
from relevo.runtime import Work

__all__ = ["NOTICES_SEND", "Channel", "Detail", "Fate", "Receipt", "Words", "notify", "rehearse"]

NOTICES_SEND = "notices.send"
EVERY_CHANNEL = frozenset(Channel)

# In order, so that two senders can't each hold what the other waits for.
_LOCK = text("""
    SELECT pg_advisory_xact_lock(hashtext('notices'), CAST(id % 2147483647 AS int))
    FROM (SELECT unnest(CAST(:ids AS bigint[])) AS id ORDER BY 1) AS people
""")


class Fate(StrEnum):
    SENT = "sent"
    ALREADY_SENT = "already_sent"
    NOT_A_RECIPIENT = "not_a_recipient"
    RATE_LIMITED = "rate_limited"


_REASONS = {
    Fate.ALREADY_SENT: Words(en="They already have this notice.", es="Ya tiene este aviso."),
    Fate.NOT_A_RECIPIENT: Words(
        en="This is not an active person of the organisation.", es="No es una persona activa de la organización."
    ),
    Fate.RATE_LIMITED: Words(
        en=f"They have had {rules.PER_HOUR} notices in the last hour, which is the limit.",
        es=f"Ha recibido {rules.PER_HOUR} avisos en la última hora, que es el límite.",
    ),
}


@dataclass(frozen=True)
class Receipt:
    """What became, or would become, of a notice for one recipient."""

    person_id: int
    fate: Fate
    # Empty for someone who is not a recipient.
    name: str = ""
    email: str = ""
    has_excel: bool = False
    # Why it was not sent, or why it goes without the Excel link.
    reason: Words | None = None
    # Also set for ALREADY_SENT. None for SENT in a rehearsal.
    notice_id: UUID | None = None


def inbox_topic(person_id: int) -> str:
    return f"inbox:{person_id}"


async def notify(
    work: Work,
    organisation_id: int,
    recipient_ids: Collection[int],
    key: str,
    subject: Words | str,
    body: Words | str,
    *,
    link: str | None = None,
    detail: Detail | None = None,
    sender: Actor | None = None,
    channels: Collection[Channel] = EVERY_CHANNEL,
) -> list[Receipt]:
    """Stores a notice for each recipient in the caller's transaction. Mail and push follow once that commits.

    Returns a receipt for each distinct recipient, in order; one who is skipped raises nothing. Recipients stay
    locked until the transaction ends, so call it last.

    `key` names the occasion, with a prefix of the caller's (`agent-run:<id>`). A recipient gets one notice a key for
    as long as notices are kept, so a retry is safe.
    `subject` and `body` are plain text, cut at 200 and 20,000 characters. `Words` gives each their own language.
    `link` is a path of this installation, such as `/panel/agents/<id>`.
    `sender` is the person on whose behalf it goes, who needs `notices.send` to write to anyone else. With None,
    Relevo itself speaks.
    `detail` is a workbook made with the sender's rights. `Detail` says who gets its link.
    """
    if link is not None and not link.startswith("/"):
        raise ValueError("A notice's link is a path of this installation.")
    ids = _checked(recipient_ids, key, sender)
    await work.db.execute(_LOCK, {"ids": ids})
    plan = await _plan(work, organisation_id, ids, key, detail, sender)
    receipts, notices = [], []
    for id in ids:
        receipt, person, source = plan[id]
        if receipt.fate is Fate.SENT and person:
            notice = Notice(
                id=uuid4(),
                organisation_id=organisation_id,
                person_id=id,
                key=storable(key),
                sender=sender.name if sender else None,
                subject=rules.subject_in(person.language, subject),
                body=rules.body_in(person.language, body),
                link=link,
                excel_url=detail.url if detail and receipt.has_excel else None,
                excel_source=source,
                in_inbox=Channel.INBOX in channels,
                created_at=func.clock_timestamp(),
            )
            notices.append(notice)
            receipt = replace(receipt, notice_id=notice.id)
        receipts.append(receipt)
    if notices:
        await _store(work, notices, channels)
    return receipts


async def rehearse(
    work: Work,
    organisation_id: int,
    recipient_ids: Collection[int],
    key: str,
    *,
    detail: Detail | None = None,
    sender: Actor | None = None,
) -> list[Receipt]:
    """The receipts that `notify` would return now. It writes and locks nothing, and `detail.url` may be empty."""
    ids = _checked(recipient_ids, key, sender)
    plan = await _plan(work, organisation_id, ids, key, detail, sender)
    return [plan[id][0] for id in ids]


async def request_delivery(work: Work, organisation_id: int, id: UUID) -> UUID:
    return await request_workflow(work, organisation_id, "DeliverNotice", Queue.BACKGROUND, str(id))


def _checked(recipient_ids: Collection[int], key: str, sender: Actor | None) -> list[int]:
    ids = list(dict.fromkeys(recipient_ids))
    if sender and any(id != sender.id for id in ids):
        sender.require(NOTICES_SEND)
    if len(ids) > rules.MAX_RECIPIENTS:
        raise TooLarge(
            f"A notice goes to at most {rules.MAX_RECIPIENTS} people.",
            es=f"Un aviso se envía a {rules.MAX_RECIPIENTS} personas como máximo.",
        )
    if not 0 < len(key) <= rules.MAX_KEY:
        raise Invalid(
            f"A notice's key has 1 to {rules.MAX_KEY} characters.",
            es=f"La llave de un aviso tiene entre 1 y {rules.MAX_KEY} caracteres.",
        )
    return ids


async def _plan(
    work: Work, organisation_id: int, ids: list[int], key: str, detail: Detail | None, sender: Actor | None
) -> dict[int, tuple[Receipt, Actor | None, str | None]]:
    """For each id: its receipt, the person, and the source under which they get the workbook."""
    theirs = Notice.person_id == Person.id
    earlier = select(Notice.id).where(theirs, Notice.key == storable(key)).scalar_subquery()
    recent = select(func.count()).where(theirs, Notice.created_at > func.now() - timedelta(hours=1)).scalar_subquery()
    found = await work.db.execute(
        select(Person.id, earlier, recent).where(
            Person.id.in_(ids), Person.organisation_id == organisation_id, Person.is_active, ~Person.is_service
        )
    )
    plan: dict[int, tuple[Receipt, Actor | None, str | None]] = {
        id: (Receipt(id, Fate.NOT_A_RECIPIENT, reason=_REASONS[Fate.NOT_A_RECIPIENT]), None, None) for id in ids
    }
    access_of = await readers_of(work, organisation_id, detail, sender)
    for id, notice_id, count in found.all():
        person = sender if sender and sender.id == id else await load_actor(work, id)
        fate = Fate.ALREADY_SENT if notice_id else Fate.RATE_LIMITED if count >= rules.PER_HOUR else Fate.SENT
        access = await access_of(person)
        reason = _REASONS.get(fate, access.reason)
        receipt = Receipt(id, fate, person.name, person.email, access.granted, reason, notice_id)
        plan[id] = receipt, person, access.source
    return plan


async def _store(work: Work, notices: list[Notice], channels: Collection[Channel]) -> None:
    work.db.add_all(notices)
    await work.db.flush()
    by_person = {notice.person_id: notice for notice in notices}
    ways: list[tuple[Notice, Channel, int | None]] = []
    if Channel.MAIL in channels and work.runtime.settings.smtp_host:
        ways += [(notice, Channel.MAIL, None) for notice in notices]
    if Channel.PUSH in channels:
        browsers = select(PushSubscription.person_id, PushSubscription.id).where(
            PushSubscription.person_id.in_(by_person)
        )
        ways += [(by_person[person_id], Channel.PUSH, id) for person_id, id in await work.db.execute(browsers)]
    for notice, channel, subscription_id in ways:
        id = uuid4()
        work.db.add(
            Delivery(
                id=id,
                organisation_id=notice.organisation_id,
                notice_id=notice.id,
                channel=channel,
                subscription_id=subscription_id,
                status=DeliveryStatus.PENDING,
                workflow_id=await request_delivery(work, notice.organisation_id, id),
            )
        )
    for person_id in by_person:
        await work.db.execute(select(announcement(inbox_topic(person_id))))
