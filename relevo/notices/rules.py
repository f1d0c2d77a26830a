"""What a notice may say, and the limits on sending."""

import re
from datetime import timedelta

from infra.errors import Invalid, Language, RelevoError, Unavailable
from infra.text import visible
from relevo.actions.preview import Words

PER_HOUR = 25
MAX_RECIPIENTS = 1_000
MAX_SUBJECT = 200
MAX_BODY = 20_000
MAX_KEY = 400
KEPT = timedelta(days=90)
DOUBLINGS = 8
# With the default first wait, three days of mail and four hours of push.
MAIL_ATTEMPTS = 212
PUSH_ATTEMPTS = 20

_EXPORT_LINK = re.compile(r"(?:https?://[^\s/]{1,300}(?:/[\w.-]{1,60}){0,5})?/exports/[0-9a-f-]{36,}/[\w.-]*")


def back_off(error: RelevoError, attempt: int, most: int, first: float) -> float | None:
    """The seconds to wait after this failed attempt, counted from 1, or None to give up."""
    if not isinstance(error, Unavailable) or attempt >= most:
        return None
    return min(max(first * 2.0 ** (attempt - 1), error.retry_after or 0), first * 2.0**DOUBLINGS)


def subject_in(language: Language, subject: Words | str) -> str:
    line = " ".join(_said(language, subject).split())
    if not line:
        raise Invalid("A notice needs a subject.", es="Un aviso necesita un asunto.")
    return shortened(line, MAX_SUBJECT)


def body_in(language: Language, body: Words | str) -> str:
    return shortened("\n".join(_said(language, body).splitlines()).strip(), MAX_BODY)


def shortened(text: str, longest: int) -> str:
    """Cut between words, because half a figure reads as another figure."""
    if len(text) <= longest:
        return text
    kept = text[:longest]
    return kept[: max(kept.rfind(" "), kept.rfind("\n"), 0) or longest - 1] + "…"


def _said(language: Language, text: Words | str) -> str:
    """An export's link opens with no login, so one that was pasted into the text would bypass the recipient's check."""
    return _EXPORT_LINK.sub("[…]", visible(text if isinstance(text, str) else getattr(text, language)))
