"""A report as a file. What people and the model wrote stays text, and each citation links to its entry."""

from collections.abc import Iterator, Sequence

from infra.errors import Conflict, Language
from relevo.chat.wording import literal
from relevo.packs.memoir.analysis.claims import MOST_CLAIMS, Section
from relevo.packs.memoir.analysis.reports import Reading
from relevo.packs.memoir.analysis.tables import Status
from relevo.packs.memoir.dates import When

_WORDS: dict[str, tuple[str, str]] = {
    "title": ("Analysis", "Análisis"),
    "overview": ("Overview", "En conjunto"),
    "themes": ("Themes", "Temas"),
    "arc": ("Emotional arc", "Arco emocional"),
    "people": ("People over time", "Personas a lo largo del tiempo"),
    "contradictions": ("Contradictions between coauthors", "Contradicciones entre coautores"),
    "gaps": ("Gaps", "Huecos"),
    "nothing": ("Nothing was found.", "No se encontró nada."),
    "named": ("entries: {}", "entradas: {}"),
    "silence": ("No entry from {} to {} ({} days)", "Sin entradas del {} al {} ({} días)"),
    "by_model": (
        "{} read {} of {} entries. What it says is its own reading: check it against the entries cited.",
        "{} leyó {} de {} entradas. Lo que dice es su propia lectura: compruébalo en las entradas citadas.",
    ),
    "by_code": (
        "No model took part, so this has only what can be counted: people over time, and gaps in the dates.",
        "No intervino ningún modelo, así que solo hay lo que se puede contar: las personas y los huecos en las fechas.",
    ),
}


def as_markdown(reading: Reading, language: Language, public_url: str) -> str:
    summary, course = reading.summary, reading.course
    if summary.status != Status.DONE:
        raise Conflict("The analysis has not finished.", es="El análisis no ha terminado.")

    def say(name: str, *values: object) -> str:
        return _WORDS[name][language == "es"].format(*values)

    def links(sources: Sequence[int]) -> str:
        cited = [reading.citations[source] for source in sources]
        return ", ".join(f"[{c.when.in_words(language)}]({public_url}/panel/memoir/entries/{c.id})" for c in cited)

    def items(section: Section) -> Iterator[str]:
        for claim in (claim for claim in reading.claims if claim.section == section):
            title = f"**{literal(claim.title)}.** " if claim.title else ""
            yield f"- {title}{literal(claim.text)} ({links(claim.sources)})"
        for person in course.people if section == "people" else ():
            yield f"- **{literal(person.name)}**, {say('named', sum(person.counts))} ({links(person.sources)})"
        for gap in course.silences if section == "gaps" else ():
            days = (When(day).in_words(language) for day in (gap.since, gap.until))
            yield f"- {say('silence', *days, gap.days)} ({links(gap.sources)})"

    read = summary.entries_sent - reading.skipped
    blocks = [
        f"# {': '.join(filter(None, [say('title'), literal(summary.title)]))}",
        say("by_model", literal(summary.model), read, summary.entries) if summary.model else say("by_code"),
    ]
    for section in MOST_CLAIMS:
        if summary.model or section in ("people", "gaps"):
            blocks += [f"## {say(section)}", "\n".join(items(section)) or say("nothing")]
    return "\n\n".join(blocks) + "\n"
