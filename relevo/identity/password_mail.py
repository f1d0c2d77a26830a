"""What the mail with a password link says."""

from relevo.identity.actor import Actor
from relevo.identity.password_tables import PasswordLink
from relevo.notices.wording import moment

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


def password_mail(link: PasswordLink, reader: Actor, organisation: str, url: str) -> tuple[str, str]:
    """Its subject and its text."""
    words = _WORDS[reader.language]
    why = words["invited" if link.is_invitation else "sent" if link.sender else "asked"]
    return (
        words["invitation" if link.is_invitation else "reset"].format(organisation=organisation),
        words["text"].format(
            name=reader.name,
            why=why.format(sender=link.sender, organisation=organisation),
            url=url,
            until=moment(link.expires_at, reader),
        ),
    )
