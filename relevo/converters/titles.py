"""The title in a file's properties, when a person wrote it."""

import re

from relevo.converters.markup import one_line

MAX_TITLE_CHARACTERS = 300
_AUTOMATIC = re.compile(
    r"\(?(untitled|anonymous|unspecified|sin t[ií]tulo|(word )?documento?|(powerpoint )?presentation"
    r"|presentaci[oó]n( de powerpoint)?)[ \d]*\)?|microsoft \w+ - .*|.*\.(docx?|pdf|pptx?|xlsx?|odt|dvi|tex|indd|txt)",
    re.IGNORECASE,
)


def usable_title(written: str | None) -> str | None:
    title = one_line(written or "")[:MAX_TITLE_CHARACTERS]
    return title if title and not _AUTOMATIC.fullmatch(title) else None
