from datetime import date
from typing import Self

import strawberry

from relevo.packs.memoir.dates import Precision, When

strawberry.enum(Precision, name="MemoirPrecision")


@strawberry.type
class MemoirDate:
    day: date = strawberry.field(description="The first of the month or year, if only that is known.")
    precision: Precision

    @classmethod
    def of(cls, when: When) -> Self:
        return cls(day=when.first_day, precision=when.precision)


@strawberry.input
class MemoirDateInput:
    day: date = strawberry.field(description="Any day of the month or year, if only that is known.")
    precision: Precision = Precision.DAY

    def when(self) -> When:
        return When(self.day, self.precision)
