"""The parts of a reply that code writes, not the model."""

import re
from collections.abc import Sequence

from infra.errors import Language
from relevo.tools.tool import Source

_PHRASES: dict[str, dict[Language, str]] = {
    "sources": {"es": "Fuentes", "en": "Sources"},
    "consulted": {"es": "Fuentes consultadas", "en": "Sources consulted"},
    "also": {"es": "También consultadas", "en": "Also consulted"},
    "unconsulted": {"es": "Respondido sin consultar fuentes.", "en": "Answered without consulting any source."},
    "fruitless": {"es": "La consulta no dio ninguna fuente.", "en": "The lookup gave no source."},
    "stopped": {"es": "Respuesta detenida.", "en": "Stopped."},
    "cut": {
        "es": "La respuesta se cortó al llegar al límite de longitud. Pide que continúe.",
        "en": "The reply was cut at the length limit. Ask for the rest.",
    },
    "declined": {"es": "El modelo se negó a responder.", "en": "The model declined to answer."},
    "empty": {"es": "El modelo devolvió una respuesta vacía.", "en": "The model returned an empty reply."},
    "exhausted": {
        "es": "El modelo llegó a su límite de longitud antes de escribir nada.",
        "en": "The model reached its length limit before it wrote anything.",
    },
    "unfounded": {
        "es": "No pude dar una respuesta que las fuentes respalden. Prueba a preguntarlo de otra forma.",
        "en": "I could not give an answer that the sources bear out. Try asking in another way.",
    },
    "closed": {
        "es": "Esta respuesta se apoyaba en algo que ya no puedes leer. Vuelve a preguntar.",
        "en": "This reply drew on something that you can no longer read. Ask again.",
    },
    "no_model": {"es": "No hay ningún modelo configurado.", "en": "No model is set."},
    "direct": {"es": "Ningún modelo escribió esta respuesta.", "en": "No model wrote this reply."},
    "passages": {
        "es": "Estos son los pasajes más cercanos a tu pregunta:",
        "en": "These are the passages closest to your question:",
    },
    "nothing": {
        "es": "No encontré nada sobre esto en lo que puedes leer.",
        "en": "I found nothing about this in what you may read.",
    },
}


def phrase(name: str, language: Language) -> str:
    return _PHRASES[name][language]


def aside(text: str) -> str:
    return f"_{literal(text)}_"


def literal(text: str) -> str:
    """One line of Markdown that shows `text` as it is."""
    return re.sub(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def label(source: Source) -> str:
    parts = [source.title, source.section if source.section != source.title else ""]
    return literal(" — ".join(filter(None, parts))) + (f", p. {source.page}" if source.page else "")


def quotation(source: Source, text: str, marker: str) -> str:
    quoted = "\n".join(f"> {line}".rstrip() for line in text.strip().splitlines())
    return f"**{literal(source.section or source.title)}** {marker}\n\n{quoted}"


def ending(cited: Sequence[Source], others: Sequence[Source], *, looked: bool, language: Language) -> str:
    """What every reply ends with: the sources really consulted, or a line saying that none was."""
    parts = []
    if cited:
        lines = (f"- [{number}] {label(source)}" for number, source in enumerate(cited, 1))
        parts.append(f"**{phrase('sources', language)}**\n\n" + "\n".join(lines))
    named = {source.title for source in cited}
    if titles := dict.fromkeys(literal(source.title) for source in others if source.title not in named):
        parts.append(f"{phrase('also' if cited else 'consulted', language)}: {'; '.join(titles)}")
    return "\n\n" + "\n\n".join(parts or [aside(phrase("fruitless" if looked else "unconsulted", language))])
