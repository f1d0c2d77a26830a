"""Finds the article that a question names, and the law that it says it is from."""

import re
from dataclasses import dataclass

from infra.text import folded
from relevo.packs.timeclock.knowledge.articles import BOE_ID, slug_of

STATUTE = "BOE-A-2015-11430"
# The laws that the guides cite: the name that they use, and what people call each.
KNOWN = {
    STATUTE: ("Estatuto de los Trabajadores", r"estatuto de los trabajadores|et|2/2015|workers.? statute"),
    "BOE-A-2000-15060": ("LISOS", r"lisos|5/2000|infracciones y sanciones"),
    "BOE-A-2018-16673": ("Ley Orgánica 3/2018", r"lopd\w*|3/2018|proteccion de datos"),
    "BOE-A-2021-11472": ("Ley 10/2021", r"10/2021|ley del? (trabajo a distancia|teletrabajo)"),
    "BOE-A-1995-21346": ("Real Decreto 1561/1995", r"1561|jornadas especiales"),
}
_ARTICLE = re.compile(
    r"\b(?:articulos?|articles?|arts?|et)\.? ?(\d{1,4})(?: ?(bis|ter|quater|quinquies|sexies)\b)?"
    r"(?:(?:\.|,? (?:apartado|paragraph) )(\d{1,2})\b)?"
)
_PROVISION = re.compile(
    r"\bdisposicion (?:adicional|transitoria|derogatoria|final) "
    r"(?:(?:decim|vigesim|trigesim)[oa] (?=\w+a\b)(?!la\b))?\w+"
)
_OTHER_LAW = re.compile(
    r"\b\d{1,4}/\d{4}\b|\b(?:ley (?:general |organica )?del? (?:la )?\w+|codigo \w+|constitucion|convenio)"
)
_TOPICS = re.compile(
    r"\b(ley(es)?|laws?|legal\w*|estatuto|statute|normativa|convenio|derechos?|entitled|contrato|horas?|hours?|horario"
    r"|jornadas?|descans\w+|rest|librar|festivos?|pausas?|bocadillo|breaks?|extra\w*|overtime|parcial|part.?time"
    r"|complementarias?|noche|nocturn\w+|nights?|turnos?|shifts?|menor(es)?|minors?|1[678] anos"
    r"|registro|fich\w+|clock\w*"
    r"|vacacion\w*|vacation|holidays?|permisos?|leave|boda|cas(o|arme)|matrimonio|mudanza|fallec\w+|muerte|hospital\w*"
    r"|lactancia|concilia\w+|teletrabaj\w+|a distancia|desde casa|remote\w*|geolocaliz\w+|ubicacion|gps|location"
    r"|descone\w+|disconnect\w*|multas?|sancion\w*|fines?|inspec\w+|despid\w+|salario|nomina|excedencia)\b"
)


@dataclass(frozen=True)
class Reference:
    slug: str
    paragraph: str | None
    # The law that the question names: its id or else words of its title. With neither, the Estatuto is meant.
    boe_id: str | None
    title_words: str | None


def reference_in(question: str) -> Reference | None:
    text = folded(question)
    if article := _ARTICLE.search(text):
        slug, paragraph = slug_of(f"articulo {article[1]} {article[2] or ''}"), article[3]
    elif provision := _PROVISION.search(text):
        slug, paragraph = slug_of(provision[0]), None
    else:
        return None
    if boe_id := BOE_ID.search(text):
        return Reference(slug, paragraph, boe_id[0].upper(), None)
    known = next((id for id, (_, names) in KNOWN.items() if re.search(rf"\b({names})\b", text)), None)
    if not known and (other := _OTHER_LAW.search(text)):
        return Reference(slug, paragraph, None, other[0].rpartition(" ")[2] if other[0].startswith("ley") else other[0])
    return Reference(slug, paragraph, known or STATUTE, None)


def is_about_the_law(question: str) -> bool:
    """For when no model judges: a search finds something for any question, however far from its subjects."""
    return bool(reference_in(question) or _TOPICS.search(folded(question)))


def short_name(boe_id: str, title: str) -> str:
    return KNOWN[boe_id][0] if boe_id in KNOWN else title.partition(",")[0][:120]
