"""Every mail leaves through here, so that the operator hears when none can."""

from datetime import timedelta

from sqlalchemy import select

from infra.errors import Forbidden, Unavailable
from infra.mail import Mail, require_mail, send_mail
from relevo.identity.tables import Person
from relevo.notices.incidents import report_failure, report_recovery
from relevo.notices.service import Channel, Words
from relevo.runtime import Runtime, Work

GRACE = timedelta(minutes=5)
_MAIL = "mail"
_OPERATOR = select(Person.organisation_id, Person.id).where(Person.is_operator).order_by(Person.id).limit(1)


async def post(runtime: Runtime, mail: Mail) -> None:
    """Raises what `send_mail` does. Record the success at once, and call `mail_works` in that transaction."""
    require_mail(runtime.settings)
    try:
        await send_mail(runtime.settings, mail)
    except (Unavailable, Forbidden) as error:
        async with runtime.work() as work:
            for organisation_id, operator_id in await work.db.execute(_OPERATOR):
                await report_failure(
                    work,
                    organisation_id,
                    _MAIL,
                    operator_id,
                    Words(en="Mail is not going out", es="El correo no está saliendo"),
                    Words(
                        en=f"{error}\n\nNotices still reach the inbox. `relevo doctor` tests the mail settings.",
                        es=f"{error.es}\n\nLos avisos siguen llegando a la bandeja. `relevo doctor` prueba el correo.",
                    ),
                    "/panel/admin/diagnosis",
                    grace=GRACE if isinstance(error, Unavailable) else timedelta(),
                    channels=(Channel.INBOX, Channel.PUSH),
                )
        raise


async def mail_works(work: Work) -> None:
    for organisation_id, _ in await work.db.execute(_OPERATOR):
        await report_recovery(work, organisation_id, _MAIL)
