"""What is known of a worker besides the clockings. Anything but the zone may be missing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import Literal
from zoneinfo import ZoneInfo

from relevo.packs.timeclock.engine.limits import STATUTE, Limits
from relevo.packs.timeclock.engine.localtime import DAY, ONE_DAY, days_between, instant, months_after


@dataclass(frozen=True, slots=True)
class Slot:
    """A planned stretch, by the wall clock. An end at or before the start is on the next date."""

    start: time
    end: time
    pause_seconds: int = 0

    @property
    def seconds(self) -> int:
        """With its pause, and the same on the nights when clocks change."""
        start, end = self.start, self.end
        return ((end.hour - start.hour) * 3600 + (end.minute - start.minute) * 60) % DAY or DAY

    def span(self, day: date, zone: ZoneInfo) -> tuple[int, int]:
        return instant(day, self.start, zone), instant(day + ONE_DAY * (self.end <= self.start), self.end, zone)


@dataclass(frozen=True, slots=True)
class Contract:
    start: date
    # The last day, included.
    end: date | None
    weekly_seconds: int
    part_time: bool = False
    # None where it is not known, here and below.
    permanent: bool | None = True
    # The written pact on complementary hours, as a share of the ordinary ones. 0 is no pact.
    complementary_percent: int | None = 0
    pauses_are_work: bool = False
    # Slots by weekday, Monday being 0. Without it or a rota, only the week has a target.
    schedule: Mapping[int, Sequence[Slot]] | None = None
    # True declares one. Otherwise the record decides.
    night_worker: bool | None = None


@dataclass(frozen=True, slots=True)
class Leave:
    first: date
    last: date


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """Extra hours worked on `day` that were an emergency's (art. 35.3), or were repaid in rest on `rested_on`."""

    day: date
    seconds: int
    kind: Literal["repaid", "emergency"]
    # None is taken as in time.
    rested_on: date | None = None


@dataclass(frozen=True, slots=True)
class Terms:
    zone: ZoneInfo
    birth_date: date | None = None
    contracts: Sequence[Contract] = ()
    # A date here overrides the schedule and a holiday. No slots is a day off.
    rota: Mapping[date, Sequence[Slot]] = field(default_factory=dict)
    holidays: Collection[date] = frozenset()
    leave: Sequence[Leave] = ()
    # None when no ledger is kept, which is not the same as an empty one.
    ledger: Sequence[LedgerEntry] | None = None
    limits: Sequence[Limits] = ()

    def contract_on(self, day: date) -> Contract | None:
        """Of two that overlap, the later."""
        found = None
        for each in self.contracts:
            if each.start <= day and (each.end is None or day <= each.end) and (not found or found.start <= each.start):
                found = each
        return found

    def limits_on(self, day: date) -> Limits:
        found = STATUTE
        for each in self.limits:
            if found.start <= each.start <= day:
                found = each
        return found

    def turns(self, age: int) -> date | None:
        """Born on 29 February, a person comes of age on the 28th (Código Civil, art. 5)."""
        if (born := self.birth_date) is None:
            return None
        return months_after(born, 12 * age)


@dataclass(slots=True)
class Plan:
    """What one date asks of a worker."""

    day: date
    contract: Contract | None
    # None when no contract is known at all.
    expected_seconds: int | None
    # None when the contract fixes only the week's hours: `expected_seconds` is then a fifth, Monday to Friday.
    slots: Sequence[Slot] | None
    off: Literal["leave", "holiday"] | None


def plan_on(terms: Terms, day: date) -> Plan:
    return week_plan(terms, day - ONE_DAY * day.weekday())[day.weekday()]


def week_plan(terms: Terms, monday: date) -> list[Plan]:
    days = list(days_between(monday, monday + ONE_DAY * 6))
    leave = [each for each in terms.leave if each.first <= days[6] and monday <= each.last]
    has_rota = bool(terms.rota) and any(day in terms.rota for day in days)
    plans = []
    for weekday, day in enumerate(days):
        contract = terms.contract_on(day)
        slots = terms.rota.get(day) if has_rota else None
        if leave and any(each.first <= day <= each.last for each in leave):
            plans.append(Plan(day, contract, 0 if terms.contracts else None, (), "leave"))
        elif not slots and day in terms.holidays:
            plans.append(Plan(day, contract, 0 if terms.contracts else None, (), "holiday"))
        elif contract is None:
            plans.append(Plan(day, None, 0 if terms.contracts else None, () if terms.contracts else slots, None))
        elif slots is None and not contract.schedule and not has_rota:
            share = (contract.weekly_seconds + weekday) // 5 if weekday < 5 else 0
            plans.append(Plan(day, contract, share, None, None))
        else:
            if slots is None:
                slots = contract.schedule.get(weekday, ()) if contract.schedule else ()
            expected = 0
            for slot in slots:
                expected += slot.seconds
                if slot.pause_seconds and not (contract.pauses_are_work or terms.limits_on(day).pauses_are_work):
                    expected -= slot.pause_seconds
            plans.append(Plan(day, contract, expected, slots, None))
    return plans
