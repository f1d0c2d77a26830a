"""Chooses a tool with no model: for a slash command, and in direct mode for any message."""

import re
from collections.abc import Callable

from infra.text import folded
from relevo.chat.assistant import Lookup
from relevo.packs.memoir.assistant.shapes import MAX_QUERY
from relevo.packs.memoir.content import MAX_LINE

_QUOTES = "«»“”\"'‘’"
_QUOTED = r"[«“\"](.+?)[»”\"]"
_ARROW = r" ?(?:→|->|=>) ?"
_REPLACEMENTS = [
    re.compile(rf"(?:(?P<when>[^«“\"]{{1,60}}?):? )?{_QUOTED}(?:{_ARROW}| (?:por|a|with|to|by) )[«“\"](.*)[»”\"]\.?"),
    re.compile(rf"(?:(?P<when>\d[\d/-]{{3,9}}): )?(.+?){_ARROW}(.+)"),
]
_AND_ALIAS = r"(?:,? (?:y|and|manteniendo|keeping) .*alias.*?)?"


def _name(written: str) -> str:
    return written.strip(f" .{_QUOTES}")[:MAX_LINE]


def _search(words: str) -> Lookup:
    return Lookup("search_memories", {"question": words[:MAX_QUERY]})


def _who(words: str) -> Lookup:
    return Lookup("list_persons", {"name": _name(re.sub(r"(?i)^(?:es|era|fue|is|was) |[¿?]", "", words))})


def _when(words: str) -> Lookup:
    return Lookup("compute_age", {"question": words[:MAX_QUERY]})


def _replacement(words: str) -> Lookup | None:
    for pattern in _REPLACEMENTS:
        if len(words) <= MAX_QUERY and (match := pattern.fullmatch(words)):
            return Lookup("edit_entry", {"when": match["when"] or "", "find": match[2], "replace": match[3]})
    return None


# In Spanish and in English.
SHORTCUTS: dict[tuple[str, str], Callable[[str], Lookup | None]] = {
    ("buscar", "search"): _search,
    ("edita", "edit"): _replacement,
    ("quien", "who"): _who,
    ("cuando", "when"): _when,
}


def shortcut(message: str) -> Lookup | None:
    """None also for an edit in free words, which a model can still make sense of."""
    command, _, words = " ".join(message.split()).partition(" ")
    for names, lookup in SHORTCUTS.items():
        if folded(command) in (f"/{name}" for name in names):
            return lookup(words)
    return None


_QUESTIONS: dict[str, Callable[[re.Match[str]], Lookup | None]] = {
    r"(?:qu[eé] edad|cu[aá]ntos años) (?:ten[ií]a|tengo|tendr[eé])(?: yo)?(?: cuando)?(.*)"
    r"|(?:how old|what age) (?:was i|am i|will i be)(?: when)?(.*)": lambda m: _when((m[1] or m[2] or "").strip()),
    r"(?:cuándo|en qu[eé] (?:año|fecha)|when (?:did|was(?! i \d)|were)|(?:in )?what year) (.+)"
    r"|cuando (?!(?:yo )?ten[ií]a|era|estaba|viv[ií]a)(.+)": lambda m: _when(m[1] or m[2]),
    r"(?:cu[aá]nt[oa]s|how many) (?:entradas|recuerdos|entries|memories)(.*)": lambda m: Lookup(
        "count_in_period", {"question": m[1]}
    ),
    r"(?:qui[eé]n (?:es|era)|who (?:is|was)) (\S+(?: \S+){0,2})": lambda m: _who(m[1]),
    rf"(?:renombra|rename)(?: a)? (.{{1,200}}?) (?:por|como|a|to|as) (.{{1,200}}?){_AND_ALIAS}": lambda m: Lookup(
        "rename_person", {"person": _name(m[1]), "new_name": _name(m[2])}
    ),
    r"(?:fusiona|combina|merge)(?: a)? (.+?) (?:con|en|y|into|with|and) (.+)": lambda m: Lookup(
        "merge_persons", {"persons": [_name(m[1])], "into": _name(m[2])}
    ),
    r"(?:anota|apunta|write down):?(?: que| that)? (.+)": lambda m: Lookup(
        "create_entry", {"text": m[1][0].upper() + m[1][1:]}
    ),
    r"qui[eé]n(?:es)? (?:aparecen?|salen?) m[aá]s|who appears most": lambda _: _who(""),
    r"(?:hay )?(?:personas )?(?:repetid|duplicad)[oa]s|is anyone listed twice|duplicates": lambda _: Lookup(
        "list_persons", {"duplicates_only": True}
    ),
    r"d[oó]nde he estado|where have i been": lambda _: Lookup("list_places", {}),
    # With nothing to go on, the tool says how to write it.
    r"/edita?\b.*": lambda _: Lookup("edit_entry", {}),
    r"(?:cambia|corrige|sustituye|change|replace) (.+)": lambda m: _replacement(m[1]),
}


def direct(question: str) -> Lookup:
    asked = " ".join(question.split()).strip("¿?¡! ")
    for pattern, choose in _QUESTIONS.items():
        if (match := re.fullmatch(pattern, asked, re.IGNORECASE)) and (lookup := choose(match)):
            return lookup
    return _search(asked)
