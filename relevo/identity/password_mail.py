"""Mailing a password link."""

import logging
import secrets
from uuid import UUID

from sqlalchemy import update

from infra.errors import RelevoError
from infra.mail import Mail
from relevo.identity.actor import Actor
from relevo.identity.password_links import live_links
from relevo.identity.password_tables import PasswordLink
from relevo.identity.rights import load_actor
from relevo.identity.tables import Organisation, Person
from relevo.identity.tallies import digest
from relevo.notices.mailing import mail_works, post
from relevo.notices.rules import MAIL_ATTEMPTS, back_off
from relevo.notices.service import Words, notify
from relevo.notices.wording import moment
from relevo.runtime import Runtime, Work

log = logging.getLogger(__name__)

_WORDS = {
    "en": {
        "invitation": "Your invitation to Relevo at {organisation}",
        "reset": "Choose a new password for Relevo",
        "invited": "{sender} has invited you to Relevo, the assistant of {organisation}.",
        "sent": "{sender} has sent you this link so that you can choose a new password.",
        "asked": "Someone asked for a new password for your account. If it wasn't you, ignore this mail.",
        "text": "Hello, {name}.\n\n{why}\n\nChoose your password here:\n{url}\n\nThe link works once, until {until}.",
    },
    "es": {
        "invitation": "Tu invitación a Relevo en {organisation}",
        "reset": "Elige una contraseña nueva para Relevo",
        "invited": "{sender} te ha invitado a Relevo, el asistente de {organisation}.",
        "sent": "{sender} te envía este enlace para que elijas una contraseña nueva.",
        "asked": "Alguien ha pedido una contraseña nueva para tu cuenta. Si no has sido tú, ignora este correo.",
        "text": "Hola, {name}:\n\n{why}\n\nElige tu contraseña aquí:\n{url}\n\n"
        "El enlace sirve una vez, hasta el {until}.",
    },
}


async def attempt_mail(runtime: Runtime, id: UUID, number: int) -> float | None:
    """As `attempt_delivery`. Each attempt has its own secret, and all stay good: any of the mails may have arrived."""
    secret = secrets.token_urlsafe(32)
    async with runtime.work() as work:
        unsent = live_links().where(PasswordLink.id == id, ~PasswordLink.is_sent).with_for_update(of=PasswordLink)
        if (row := (await work.db.execute(unsent)).first()) is None:
            return None
        link, person = row
        link.digests = [*link.digests, digest(secret)]
        mail = await _mail(work, link, await load_actor(work, person.id), secret)
    try:
        await post(runtime, mail)
    except RelevoError as error:
        log.warning("Password link %s was not mailed on attempt %d: %s", id, number, error)
        if wait := back_off(error, number, MAIL_ATTEMPTS, runtime.settings.notice_retry_seconds):
            return wait
        async with runtime.work() as work:
            await _tell_sender(work, link, person.email, error)
        return None
    async with runtime.work() as work:
        await work.db.execute(update(PasswordLink).where(PasswordLink.id == id).values(is_sent=True))
        await mail_works(work)
    return None


async def _mail(work: Work, link: PasswordLink, reader: Actor, secret: str) -> Mail:
    words, organisation = _WORDS[reader.language], (await work.db.get_one(Organisation, link.organisation_id)).name
    sender = (await work.db.get_one(Person, link.sender_id)).name if link.sender_id else None
    why = words["invited" if link.is_invitation else "sent" if sender else "asked"]
    subject = words["invitation" if link.is_invitation else "reset"].format(organisation=organisation)
    text = words["text"].format(
        name=reader.name,
        why=why.format(sender=sender, organisation=organisation),
        url=f"{work.runtime.settings.public_url.rstrip('/')}/panel/password#{secret}",
        until=moment(link.expires_at, reader),
    )
    return Mail(link.id, reader.email, subject, text, link.created_at)


async def _tell_sender(work: Work, link: PasswordLink, email: str, error: RelevoError) -> None:
    await notify(
        work,
        link.organisation_id,
        [link.sender_id] if link.sender_id else [],
        f"password-link:{link.id}",
        Words(en=f"The link for {email} could not be mailed", es=f"No se pudo enviar el enlace a {email}"),
        Words(en=f"{error} Check the address and send it again.", es=f"{error.es} Revisa la dirección y reenvíalo."),
        link="/panel/admin/people",
    )
