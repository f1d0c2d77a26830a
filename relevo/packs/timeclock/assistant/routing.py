"""With no model, rules choose the tool for a question in Spanish or English."""

import re
from itertools import takewhile
from typing import Any

from infra.text import folded
from relevo.chat.assistant import Lookup
from relevo.packs.timeclock.assistant.vocabulary import ORDINARY_WORDS
from relevo.packs.timeclock.insights.periods import period_words
from relevo.packs.timeclock.knowledge.references import is_about_the_law, reference_in


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


_MINE = _any(r"llevo|he|tengo|mis?|cumplo|hice|fiche|trabaje|entre a|sali|estoy|voy|yo|me quedan?|me faltan?|i|my")
_STAFF = _any(
    r"equipos?|plantilla|todos|alguien|nadie|quien(es)?|emplead[oa]s|trabajador[ea]s|personas|gente|cumplimos"
    r"|llevamos|empresa|company|teams?|staff|(every|any|some)(one|body)|who|employees|workers|people|we"
)
# About the law or the product, and not about anyone's record.
_GENERAL = _any(
    r"dice|permit\w+|establece|puedo (hacer|trabajar)|se pueden?|derecho|obligatori\w+|es legal|articulo|estatuto"
    r"|que (es|son|pasa)|como (se|puedo|ficho|corrijo|pido)|maxim[oa]|minim[oa]|debe\w*|corresponden?|dias de"
    r"|multas?|sancion\w*|teletrabaj\w+|tengo que (fichar|contestar)|me pueden|que hago|hay entre|se guardan?|requires?"
    r"|law says?|allow\w*|entitled|is it legal|mandatory|article|statute|what happens|how (do|can) i|can i (do|work)"
    r"|maximum|minimum|must|what is (a|an)"
)
_OVERTIME = _any(r"extras?|extraordinarias?|complementarias?|de mas|demasiad\w+|overtime|too (many|much)|overwork\w*")
_MISSING = _any(
    r"no (ha|han) (fichado|venido|entrado|llegado)|no (ficho|ficharon|vino)|sin fichar|faltan?|falto|ausentes?"
    r"|vacaciones|de baja|(not|n't|\w+n't) (yet )?(clock|come|show|turn)\w*|missing|absent|leave|holiday|vacation"
)
_TOOLS = (
    ("predict_absences", _any(r"predic\w+|patron(es)?|patterns?|absentismo|absenteeism|riesgo|risk|suel[oe] \w+")),
    (
        "get_geofence_violations",
        _any(r"geo\w+|ubicacion|location|(fuera|lejos) del? |outside|away from|off.?site"),
    ),
    (
        "get_weekly_summaries",
        _any(r"resumenes|resumen semanal|ultimas semanas|historico|weekly summar\w+|(last|past|recent) (few )?weeks"),
    ),
    (
        "check_compliance",
        _any(
            r"\w*cumpl\w+|normativa|ley|legal\w*|infraccion\w*|descans\w+|olvid\w+|compl[iy]\w*|rules?|law|breach\w*"
            r"|violations?|rest(ed|s)?|forg[eo]t\w*"
        ),
    ),
    ("get_clockings", _any(r"a que hora|cuando|fichajes?|what time|when|clockings?|punches")),
    (
        "get_hours_summary",
        _any(r"horas?|cuanto|resumen|extras?|jornada|trabaj(ado|e|o)|hours?|overtime|how (long|much)|summary|worked"),
    ),
    (
        "get_team_status",
        _any(
            r"estado|estan? (trabajando|en|de|hoy)|han? (venido|llegado)|trabajan?|como (va|esta) el"
            r"|status|working|on a break|at work|is in"
        ),
    ),
    ("get_clockings", _any(r"fich\w+|entrada|salida|pausas?|clock\w*|breaks?")),
    ("get_hours_summary", _any(r"mis? (semana|mes|dia|horarios?)|my (week|month|day|schedule)")),
)
_TEAM_NAME = re.compile(r"\bequipo (?:del? )?(?:la |los |las )?(\w{1,60})|\b(\w{1,60}) team\b|\bteam (\w{1,60})")
# A name that is not capitalised is taken for one only after these.
_BEFORE_A_NAME = _any(
    r"de|para|sobre|a|lleva|tiene|cumple|trabajo|trabajado|hizo|hecho|ficho|fichado|entro|salio|esta|hoy|ayer|semana|mes"
    r"|of|for|has|did|does|is"
)
_AFTER_A_NAME = _any(r"esta|ha|lleva|tiene|cumple|hizo|ficho|trabajo|horas|hours")
_OWNED = ("horas", "extra", "fichajes", "resumen", "las", "los", "hours", "overtime", "clockings", "summary")
_BEFORE_A_DATE = _any(
    r"en|el|del?|desde|hasta|a|al|y|este|pasado|in|on|of|for|since|from|to|until|and|last|this|\d+\w*"
)


def lookup_for(question: str) -> Lookup:
    text = folded(question).replace("’", "'")
    if reference_in(question):
        return otherwise(question)
    period = period_words(_without_names(question))
    person, team = _person(question, period), _team(text)
    is_staff = bool(team or _STAFF.search(text)) and not (person and not team)
    about_someone = is_staff or _MINE.search(text) or person
    tool = next((tool for tool, words in _TOOLS if words.search(text)), None)
    if is_staff and tool in (None, "get_clockings", "get_team_status") and (tool or _MISSING.search(text)):
        if period in (None, "hoy", "today", "ahora", "now"):
            missing = {"only_missing": True} if _MISSING.search(text) else {}
            return Lookup("get_team_status", {**({"team": team} if team else {}), **missing})
        tool = "check_compliance" if _MISSING.search(text) else "get_hours_summary"
    if tool is None or (_GENERAL.search(text) and not (period and about_someone)):
        return otherwise(question)
    arguments: dict[str, Any] = {"team": team or "all"} if is_staff else {"person": person} if person else {}
    if tool == "get_team_status":
        return Lookup(tool, arguments or {"person": "me"})
    if tool == "check_compliance" and (_MISSING.search(text) or re.search(r"olvid|forg[eo]t", text)):
        arguments["rule"] = "incomplete_record"
    if tool == "get_hours_summary" and _OVERTIME.search(text):
        arguments, period = arguments | {"show": "overtime"}, period or "month"
    elif (
        tool == "get_hours_summary"
        and not is_staff
        and re.search(r"resumen|desglose|horario|summary|by day|schedule", text)
    ):
        arguments["show"] = "days"
    if tool == "get_weekly_summaries" and period in ("semanal", "weekly"):
        period = None
    return Lookup(tool, arguments | ({"period": period} if period and tool != "predict_absences" else {}))


def otherwise(question: str) -> Lookup:
    """For a question that is about nobody's record, such as one about the law."""
    if is_about_the_law(question):
        return Lookup("search_knowledge", {"query": question[:2_000]})
    return Lookup("suggest_timeclock_questions", {})


def _is_ordinary(word: str) -> bool:
    plain = folded(word)
    known = (_MINE, _STAFF, _OVERTIME, _MISSING, *(words for _, words in _TOOLS))
    return plain in ORDINARY_WORDS or plain.isdigit() or any(words.fullmatch(plain) for words in known)


def _team(text: str) -> str | None:
    names = (name for match in _TEAM_NAME.findall(text) for name in match if name)
    return next((name for name in names if not _is_ordinary(name) and not period_words(name)), None)


def _without_names(question: str) -> str:
    """Julio, Domingo and April are people too, unless they stand alone where a date would."""

    def kept(match: re.Match[str]) -> str:
        before, after = question[: match.start()].split()[-1:], question[match.end() :].split()[:1]
        beside_a_name = any(word[0].isupper() and word.isalpha() and not _is_ordinary(word) for word in before + after)
        is_dated = bool(before and _BEFORE_A_DATE.fullmatch(folded(before[0]))) or bool(after and after[0][0].isdigit())
        has_another = before == ["de"] and period_words(question[match.end() :]) and not after[0].startswith("de")
        return match[0] if is_dated and not beside_a_name and not has_another else "-"

    return re.sub(r"\b(Julio|Domingo|Abril|April|May|June)\b", kept, question)


def _person(question: str, period: str | None) -> str | None:
    """The first words that are no part of such questions, where they are capitalised or a name would stand."""
    words = re.findall(r"[^\W_]+(?:-[^\W_]+)*", re.sub(r"['’](s|t|ve|m)\b", "", question))
    timely = re.findall(r"[\w-]+", period or "")
    odd = [not (_is_ordinary(word) or folded(word) in timely or word[0].isdigit()) for word in words]
    is_mine = _MINE.search(folded(question))
    for start, word in enumerate(words):
        before = folded(words[start - 1]) if start else ""
        if not odd[start] or {"equipo", "team"} & set(map(folded, words[max(0, start - 2) : start + 2])):
            continue
        is_capital = word[0].isupper() and not question.isupper()
        after = words[start + 1] if start + 1 < len(words) else ""
        if re.search(rf"(^|[.?!¿¡] ?){re.escape(word)}\b(?!['’]s)", question):
            # Any sentence starts with a capital.
            is_name = bool(_AFTER_A_NAME.fullmatch(folded(after))) or (after[:1].isupper() and odd[start + 1])
        elif is_capital:
            is_name = before not in ("en", "in", "at")
        else:
            is_owner = before in ("de", "of", "for") and folded(words[start - 2]) in _OWNED
            is_name = is_owner or bool(not is_mine and _BEFORE_A_NAME.fullmatch(before))
        if is_name:
            rest = takewhile(lambda n: odd[n] or words[n] in ("de", "del", "la", "los"), range(start, len(words)))
            return " ".join(words[n] for n in rest if odd[n] and (words[n][0].isupper() or not is_capital))[:100]
    return None
