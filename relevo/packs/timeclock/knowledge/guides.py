"""The guides in guides.md."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from infra.errors import Language
from infra.text import words_of
from relevo.packs.timeclock.knowledge.references import Reference, reference_in

CAVEAT: dict[Language, str] = {
    "en": "A Relevo guide, not the law. A language model wrote it, and no lawyer has reviewed it. "
    "Your collective agreement may say otherwise.",
    "es": "Guía de Relevo, no es la ley. La redactó un modelo de lenguaje y no la ha revisado ningún abogado. "
    "Tu convenio puede decir otra cosa.",
}
_ANYWHERE = {"traba", "horas", "jorna", "tiemp", "empre", "entre", "duran", "seman"}


@dataclass(frozen=True)
class Guide:
    key: str
    title: str
    text: str
    cites: tuple[Reference, ...]


@cache
def guides() -> dict[str, Guide]:
    source = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    found = re.findall(r"^## (.+?) \{#([\w-]+)\}\n(.*?)(?=^## |\Z)", source, re.MULTILINE | re.DOTALL)
    return {f"guia-{slug}": Guide(f"guia-{slug}", title, text.strip(), _cited(text)) for title, slug, text in found}


@cache
def edition() -> str:
    return hashlib.sha256(repr([(g.key, g.title, g.text) for g in guides().values()]).encode()).hexdigest()[:16]


def guides_citing(wanted: Reference) -> list[Guide]:
    """Those that rest most on that article first."""

    def weight(guide: Guide) -> int:
        same = (one for one in guide.cites if (one.boe_id, one.slug) == (wanted.boe_id, wanted.slug))
        return sum(1 + 10 * (bool(one.paragraph) and one.paragraph == wanted.paragraph) for one in same)

    return sorted(filter(weight, guides().values()), key=weight, reverse=True)


def guide_about(question: str, candidates: Sequence[Guide]) -> Guide | None:
    """The first whose title shares most with the question, beyond the words that any question here has."""
    asked = _stems(question)
    fitting = [guide for guide in candidates if (asked & _stems(guide.title)) - _ANYWHERE]
    return max(fitting, key=lambda guide: len(asked & _stems(guide.title)), default=None)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in words_of(text) if len(word) > 4}


def _cited(text: str) -> tuple[Reference, ...]:
    return tuple(filter(None, map(reference_in, re.findall(r"art\. [^;)]+", text))))
