"""Text from outside: the characters that it must lose, and the language that its sender reads."""

import re

from infra.errors import Language

# Postgres refuses NUL, and a lone surrogate can't be encoded at all.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Controls, direction overrides, tags and the like hide text from a person but not from a model.
# The two joiners and the emoji selectors stay: Persian, Indic scripts and emoji need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def preferred_language(accept_language: str | None) -> Language:
    return "es" if (accept_language or "").lstrip().lower().startswith("es") else "en"
