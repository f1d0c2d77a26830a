"""A notice as a mail, and as a push."""

from datetime import datetime
from zoneinfo import ZoneInfo

import orjson

from relevo.identity.actor import Actor
from relevo.notices.inbox import SeenNotice
from relevo.notices.rules import shortened
from relevo.notices.tables import Notice

# With the subject, well under the 4 KB that every push service takes.
PUSH_BODY = 400

_WORDS = {
    "en": {
        "excel": "The detail in Excel, until {}. Anyone who has this link can open it:",
        "link": "Open in Relevo:",
        "from": "Sent through Relevo on behalf of {}.",
        "relevo": "Sent by Relevo.",
    },
    "es": {
        "excel": "El detalle en Excel, hasta el {}. Cualquiera que tenga este enlace puede abrirlo:",
        "link": "Abrir en Relevo:",
        "from": "Enviado con Relevo en nombre de {}.",
        "relevo": "Enviado por Relevo.",
    },
}


def mail_text(seen: SeenNotice, reader: Actor, public_url: str) -> str:
    notice, workbook, words = seen.notice, seen.workbook, _WORDS[reader.language]
    parts = [notice.body]
    if workbook and workbook.expires_at:
        parts.append(f"{words['excel'].format(moment(workbook.expires_at, reader))}\n{workbook.url}")
    if notice.link:
        parts.append(f"{words['link']}\n{public_url.rstrip('/')}{notice.link}")
    parts.append(words["from"].format(notice.sender) if notice.sender else words["relevo"])
    return "\n\n".join(filter(None, parts))


def push_message(notice: Notice) -> bytes:
    """The Excel link stays out, because a push shows on a locked screen. The service worker reads these fields."""
    path = "/panel/inbox" if notice.in_inbox else notice.link or "/panel/"
    body = shortened(notice.body, PUSH_BODY)
    return orjson.dumps({"id": notice.id, "title": notice.subject, "body": body, "path": path})


def moment(when: datetime, reader: Actor) -> str:
    local = when.astimezone(ZoneInfo(reader.time_zone))
    return local.strftime("%d/%m/%Y %H:%M %Z" if reader.language == "es" else "%Y-%m-%d %H:%M %Z")
