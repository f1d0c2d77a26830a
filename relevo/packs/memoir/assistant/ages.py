"""Ages, from dates that may be known only to the month or the year.

In a common year, someone born on 29 February has their birthday on the 28th.
"""

from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from infra.errors import Invalid, Language
from relevo.packs.memoir.dates import When


@dataclass(frozen=True)
class Age:
    """In completed years. The two differ when the dates leave it open."""

    least: int
    most: int

    def in_words(self, language: Language) -> str:
        es = language == "es"
        if self.least == self.most:
            return f"{self.most} {'año' if es else 'year'}{'s' * (self.most != 1)}"
        if self.most == self.least + 1:
            return f"{self.least} o {self.most} años" if es else f"{self.least} or {self.most} years"
        return f"entre {self.least} y {self.most} años" if es else f"between {self.least} and {self.most} years"


def age_during(birth: When, since: date, until: date) -> Age | None:
    """None if it all came before the birth."""
    if until < birth.first_day:
        return None
    return Age(max(0, relativedelta(since, birth.last_day).years), relativedelta(until, birth.first_day).years)


def days_aged(birth: When, least: int, most: int) -> tuple[date, date]:
    """The first and the last day on which the person may have been of one of these ages."""
    return birth.first_day + relativedelta(years=least), birth.last_day + relativedelta(years=most + 1) - timedelta(1)


def no_birth_date() -> Invalid:
    return Invalid(
        "Ages need your birth date. Add it to your profile, under Memoir.",
        es="Para saber edades hace falta tu fecha de nacimiento. Añádela a tu perfil, en Memorias.",
    )
