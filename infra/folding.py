"""Compares text as people do."""

import unicodedata

from infra.text import visible


def folded(text: str) -> str:
    """Without case, accents, invisible characters or spare spaces."""
    letters = unicodedata.normalize("NFKD", visible(text))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).lower().split())
