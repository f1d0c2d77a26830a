"""Codes and their families: X, X-V001 and X-V002 are versions 0, 1 and 2 of one document."""

import re

_SUFFIX = re.compile(r"(?<=.)-V(\d{1,9})$", re.IGNORECASE)


def without_version(code: str) -> str:
    return _SUFFIX.sub("", code)


def family_of(code: str) -> str:
    return without_version(code.strip()).upper()


def number_of(code: str) -> int:
    suffix = _SUFFIX.search(code.strip())
    return int(suffix[1]) if suffix else 0


def tagged(code: str, tag: str) -> str:
    """The same version in a family of its own."""
    base = without_version(code)
    return f"{base}-{tag}{code[len(base) :]}"
