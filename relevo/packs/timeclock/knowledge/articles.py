"""Cuts a law's Markdown, as converted from the BOE's PDF or as someone keeps it, into its articles."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from infra.errors import Invalid, TooLarge
from infra.text import folded, visible

MAX_ARTICLES = 5_000
BOE_ID = re.compile(r"\bBOE-[A-Z]-(\d{4})-\d{1,6}\b", re.IGNORECASE)
_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
_SPELT = re.compile(r"(\d{1,2}) de (\w+) de (\d{4})")
_HEADER = re.compile(r"\A\s*---\n(.*?)\n---\n", re.DOTALL)
_LABEL = re.compile(
    r"(Art[ií]culos? (?:\d+|[a-záéíóú]+)(?: [\w)]+){0,4}?"
    r"|Disposici[oó]n (?:adicional|transitoria|derogatoria|final)(?: \w+){0,3}?"
    r"|Anexo(?: [IVX\d]+)?)(?:\.?º)?(?:[.:]-?(?: +|$|(?=[^\W\d]))| [-–—] |$)(.*)",
    re.IGNORECASE,
)
_DIVISION = re.compile(
    r"#(?!.*\((Derog|Suprim|Sin cont))|(LIBRO|T[IÍ]TULO|CAP[IÍ]TULO|Secci[oó]n) \S+(\.|$)"
    r"|Este documento es de carácter informativo"
)
_BARE_DIVISION = re.compile(r"(#+ )?(LIBRO|T[IÍ]TULO|CAP[IÍ]TULO|Secci[oó]n) \S+( BIS)?", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d{1,2})\.(?![\dºª°])", re.MULTILINE)


@dataclass(frozen=True)
class Article:
    """Also an additional, transitional, repealing or final provision, or an annex."""

    slug: str
    heading: str
    text: str


@dataclass(frozen=True)
class LawText:
    boe_id: str
    title: str
    consolidated_on: date
    articles: list[Article]
    # Listed in its table of contents, and not found.
    missing: list[str]


def slug_of(label: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", folded(label)))


def read_law(markdown: str) -> LawText:
    text = re.sub(
        r"<!-- page: \d+ -->", "", "\n".join(map(str.rstrip, visible(markdown).replace("\xa0", " ").splitlines()))
    )
    header = _HEADER.match(text)
    fields = dict(re.findall(r"""^(\w+): *["']?(.*?)["']? *$""", header[1], re.MULTILINE)) if header else {}
    lines = text[header.end() if header else 0 :].split("\n")
    plain = [_unmarked(line) for line in lines]
    start = plain.index("TEXTO CONSOLIDADO") if "TEXTO CONSOLIDADO" in plain else 0
    contents = plain[plain.index("ÍNDICE") : start] if "ÍNDICE" in plain else []
    listed = [found[1] for line in contents if (found := _LABEL.fullmatch(re.sub(r" ?….*", "", line)))]
    articles, missing = _articles(lines[start:], listed)
    if not articles or len(missing) > len(listed) / 10:
        raise Invalid(
            "Its articles could not be found. Load the BOE's whole consolidated PDF, or Markdown with a heading for "
            "each article.",
            es="No se encontraron sus artículos. Carga el PDF consolidado del BOE entero, o Markdown con un "
            "encabezado por artículo.",
        )
    if len(articles) > MAX_ARTICLES:
        raise TooLarge(
            f"It has over {MAX_ARTICLES} articles. Load one law in each file.",
            es=f"Tiene más de {MAX_ARTICLES} artículos. Carga una norma en cada archivo.",
        )
    cover = [line for line in plain[: start or 30] if line]
    dated = next((line for line in plain[start : start + 30] if line.startswith("Última modificación")), "")
    if "sin modificaciones" in dated.lower():
        dated = next((line for line in cover if line.startswith("«BOE» núm")), "")
    named = fields.get("identifier") or next((line for line in cover if line.startswith("Referencia")), "")
    title = fields.get("title") or next((line for line in cover if line != "LEGISLACIÓN CONSOLIDADA"), "")
    boe_id, day = BOE_ID.search(named), _date(fields.get("last_updated") or dated)
    if not boe_id or not day:
        raise Invalid(
            "It doesn't give its BOE id and the date of its last change. Load the BOE's consolidated PDF, or Markdown "
            "whose header has `identifier` and `last_updated` (YYYY-MM-DD).",
            es="No indica su referencia del BOE y la fecha de su última modificación. Carga el PDF consolidado del "
            "BOE, o Markdown con `identifier` y `last_updated` (AAAA-MM-DD) en la cabecera.",
        )
    return LawText(boe_id[0].upper(), title.rstrip(".")[:600], day, articles, missing)


def paragraphs_of(text: str) -> dict[str, str]:
    """An article's numbered paragraphs ("apartados"). None if an inner list's numbers could be taken for theirs."""
    found = list(_NUMBERED.finditer(text))
    if any(int(one[1]) >= int(following[1]) for one, following in pairwise(found)):
        return {}
    spans = pairwise([*(one.start() for one in found), len(text)])
    return {one[1]: text[start:end].strip() for one, (start, end) in zip(found, spans, strict=True)}


def _unmarked(line: str) -> str:
    return " ".join(line.lstrip("# ").replace("*", "").split())


def _starts(lines: list[str], labelled: dict[int, re.Match[str]], listed: Counter[str]) -> list[int]:
    """The lines that open an article. A law also quotes the articles that it gives to others."""
    slugs = {n: slug_of(found[1]) for n, found in labelled.items()}
    marked = [n for n in labelled if lines[n].startswith(("#", "**"))]
    if not marked:
        return [n for n in labelled if not re.search(r"(…|\.\.) ?\d+$", lines[n])]
    starts: list[int] = []
    # A long law's table of contents lists no articles.
    if listed.total() >= 0.9 * len(marked):
        left = listed.copy()
        for n in dict.fromkeys([*marked, *labelled]):
            starts += [n] * (left[slugs[n]] > 0)
            left[slugs[n]] -= 1
        return sorted(starts)
    known, headings = {slugs[n] for n in marked}, set(marked)
    for n, slug in slugs.items():
        # A title of several lines is printed much like a paragraph.
        if n in headings or (starts and labelled[n][2] and slug not in known and _follows(slugs[starts[-1]], slug)):
            starts.append(n)
    return starts


def _follows(before: str, slug: str) -> bool:
    (kind, place), (next_kind, next_place) = ([*one.split("-"), ""][:2] for one in (before, slug))
    if place.isdigit() and next_place.isdigit():
        return kind == next_kind and int(next_place) - int(place) in (0, 1)
    return (kind, place) == (next_kind, next_place)


def _articles(lines: list[str], listed: list[str]) -> tuple[list[Article], list[str]]:
    labelled = {n: found for n, line in enumerate(lines) if (found := _LABEL.fullmatch(_unmarked(line)))}
    starts = _starts(lines, labelled, Counter(map(slug_of, listed)))
    cut = [(n, _body(lines[n + 1 : end])) for n, end in zip(starts, [*starts[1:], len(lines)], strict=False)]
    with_text = {slug_of(labelled[n][1]) for n, body in cut if body}
    articles, seen = [], Counter[str]()
    for n, body in cut:
        slug, heading = slug_of(labelled[n][1]), _unmarked(lines[n])
        if body or slug not in with_text:
            seen[slug] += 1
            articles.append(Article(f"{slug}--{seen[slug]}" if seen[slug] > 1 else slug, heading.rstrip("."), body))
    return articles, [label for label in listed if not seen[slug_of(label)]]


def _body(lines: list[str]) -> str:
    """Without the titles and chapters that open after it."""
    filled = [n for n, line in enumerate(lines) if line]
    while filled:
        # A division's name can come as a paragraph under its number.
        named = len(filled) > 1 and _BARE_DIVISION.fullmatch(lines[filled[-2]])
        if not (named or _DIVISION.match(lines[filled[-1]])):
            break
        filled.pop()
    lines = lines[: filled[-1] + 1] if filled else []
    text = "\n".join(f"**{_unmarked(line)}**" if line.startswith("#") else line for line in lines)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"</?small>", "", text)).strip()


def _date(text: str) -> date | None:
    with suppress(ValueError):
        if spelt := _SPELT.search(text):
            return date(int(spelt[3]), _MONTHS.split().index(spelt[2].lower()) + 1, int(spelt[1]))
        if typed := re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", text):
            return date(*map(int, reversed(typed.groups())))
        return date.fromisoformat(text[:10])
    return None
