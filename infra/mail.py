"""Sends one plain-text mail by SMTP. A password never travels unencrypted beyond this machine."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import parseaddr
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from infra.errors import Conflict, Forbidden, Invalid, Unavailable
from infra.outbound import is_loopback
from infra.settings import Settings

if TYPE_CHECKING:
    from aiosmtplib import SMTP

CONNECT_SECONDS = 10
# Giving up on the reply to a whole message risks sending it twice, so that wait is long.
MESSAGE_SECONDS = 120


class MailRefused(Invalid):
    """The server will never take this mail, though it may take others."""


@dataclass(frozen=True)
class Mail:
    """`id` makes the Message-ID, so a mail that is sent again is known for the same."""

    id: UUID
    to: str
    subject: str
    text: str
    date: datetime


def require_mail(settings: Settings) -> None:
    if not settings.smtp_host:
        raise Conflict(
            "This installation sends no mail. Its operator must set RELEVO_SMTP_HOST and RELEVO_SMTP_FROM.",
            es="Esta instalación no envía correo. Su operador debe definir RELEVO_SMTP_HOST y RELEVO_SMTP_FROM.",
        )


async def send_mail(settings: Settings, mail: Mail) -> None:
    """Raises Unavailable when trying again may help, MailRefused, or Forbidden when the server refuses Relevo."""
    from aiosmtplib import SMTPDataError, SMTPNotSupported, SMTPRecipientsRefused

    sender = _sender(settings)
    try:
        to = _address(mail.to)
        message = _message(mail, sender, to)
    except ValueError:
        raise MailRefused("Mail can't be sent to that address.", es="No se puede enviar a esa dirección.") from None
    async with _connected(settings) as server:
        try:
            await server.send_message(
                message, sender=sender.addr_spec, recipients=[to.addr_spec], timeout=MESSAGE_SECONDS
            )
        except SMTPRecipientsRefused as error:
            raise _refusal(error.recipients[0].code, MailRefused) from None
        except SMTPDataError as error:
            raise _refusal(error.code, MailRefused) from None
        except (SMTPNotSupported, ValueError):
            raise MailRefused(
                "The mail server can't write to that address.", es="El servidor no puede escribir a esa dirección."
            ) from None


async def check_mail(settings: Settings) -> str:
    """Connects, signs in and names the sender, but sends nothing. Returns a description of the connection."""
    sender = _sender(settings)
    async with _connected(settings) as server:
        await server.mail(sender.addr_spec)
    return f"{settings.smtp_host}:{settings.smtp_port}, {security_of(settings).replace('none', 'no TLS')}"


def security_of(settings: Settings) -> str:
    usual = "tls" if settings.smtp_port == 465 else "none" if is_loopback(settings.smtp_host) else "starttls"
    return settings.smtp_security or usual


@asynccontextmanager
async def _connected(settings: Settings) -> AsyncIterator["SMTP"]:
    from aiosmtplib import SMTP, SMTPException, SMTPResponseException

    security, password = security_of(settings), _password(settings)
    server = SMTP(
        hostname=settings.smtp_host,
        port=settings.smtp_port,
        username=(settings.smtp_user or _sender(settings).addr_spec) if password else None,
        password=password,
        timeout=CONNECT_SECONDS,
        use_tls=security == "tls",
        start_tls=security == "starttls",
        tls_context=None if security == "none" else await asyncio.to_thread(_trust, settings.smtp_ca_file),
    )
    try:
        await server.connect()
        yield server
        with suppress(SMTPException, OSError):
            await server.quit(timeout=1)
    except SMTPResponseException as error:
        raise _refusal(error.code, Forbidden) from None
    except (SMTPException, OSError) as error:
        cause = str(error)[:300]
        raise Unavailable(
            f"The mail server could not be used: {cause}", es=f"No se pudo usar el servidor de correo: {cause}"
        ) from None
    finally:
        server.close()


def _refusal(code: int, final: type[Invalid | Forbidden]) -> Invalid | Forbidden | Unavailable:
    """Only the code: a server's own words may quote the mail, and with it a link."""
    en, es = (
        (" It did not accept the user and password.", " No aceptó el usuario y la contraseña.")
        if code in (530, 534, 535)
        else ("", "")
    )
    return (final if 500 <= code < 600 else Unavailable)(
        f"The mail server answered {code}.{en}", es=f"El servidor de correo respondió {code}.{es}"
    )


def _message(mail: Mail, sender: Address, to: Address) -> EmailMessage:
    message = EmailMessage(policy.SMTP)
    message["From"], message["To"] = sender, to
    # "=?" would open an encoded word, in which a line break can hide.
    message["Subject"] = " ".join(mail.subject.split()).replace("=?", "= ?")
    message["Date"] = mail.date
    message["Message-ID"] = f"<{mail.id.hex}@{sender.domain}>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(mail.text, cte="quoted-printable")
    return message


def _address(email: str, name: str = "") -> Address:
    user, _, domain = email.rpartition("@")
    if not (user and domain) or "=?" in user:
        raise ValueError(email)
    return Address(name, user, domain.encode("idna").decode())


def _sender(settings: Settings) -> Address:
    name, email = parseaddr(settings.smtp_from or "")
    try:
        return _address(email, name or "Relevo")
    except ValueError:
        raise Unavailable(
            "RELEVO_SMTP_FROM must be an address, like Relevo <relevo@example.com>.",
            es="RELEVO_SMTP_FROM debe ser una dirección, como Relevo <relevo@example.com>.",
        ) from None


def _password(settings: Settings) -> str | None:
    """Read for each mail, so that a new one needs no restart."""
    if settings.smtp_password_file is None:
        return None
    if security_of(settings) == "none" and not is_loopback(settings.smtp_host):
        raise Unavailable(
            "The SMTP password is not sent without TLS. Set RELEVO_SMTP_SECURITY to starttls or tls.",
            es="La contraseña SMTP no se envía sin TLS. Pon RELEVO_SMTP_SECURITY en starttls o tls.",
        )
    with suppress(OSError, UnicodeError):
        if password := settings.smtp_password_file.expanduser().read_text("utf-8-sig").strip("\r\n"):
            return password
    raise Unavailable(
        "RELEVO_SMTP_PASSWORD_FILE is empty or can't be read as UTF-8 text.",
        es="RELEVO_SMTP_PASSWORD_FILE está vacío o no se puede leer como texto UTF-8.",
    )


@cache
def _trust(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError:
        raise Unavailable(
            "RELEVO_SMTP_CA_FILE can't be read as PEM certificates.",
            es="RELEVO_SMTP_CA_FILE no se puede leer como certificados PEM.",
        ) from None
