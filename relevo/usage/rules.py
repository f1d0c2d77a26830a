"""Calendar periods in an organisation's time zone, and money."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from infra.errors import Invalid

MAX_AMOUNT = Decimal(10**9)


@dataclass(frozen=True)
class Limits:
    per_hour: int | None = None
    per_day: int | None = None

    def __post_init__(self) -> None:
        if any(limit is not None and limit < 0 for limit in (self.per_hour, self.per_day)):
            raise Invalid(
                "A limit is 0 or more. Leave it empty for none.",
                es="Un límite es 0 o más. Déjalo vacío para que no haya.",
            )


def local_day(now: datetime, zone: str) -> date:
    return now.astimezone(ZoneInfo(zone)).date()


def local_month(now: datetime, zone: str) -> date:
    return local_day(now, zone).replace(day=1)


def hour_end(now: datetime, zone: str) -> datetime:
    # Added in UTC, because on the night that clocks go back the local 02:00 comes twice.
    start = now.astimezone(ZoneInfo(zone)).replace(minute=0, second=0, microsecond=0)
    return start.astimezone(UTC) + timedelta(hours=1)


def day_end(now: datetime, zone: str) -> datetime:
    return datetime.combine(local_day(now, zone) + timedelta(days=1), time(), ZoneInfo(zone)).astimezone(UTC)


def checked_amount(amount: Decimal) -> Decimal:
    if not (amount.is_finite() and 0 <= amount <= MAX_AMOUNT and amount == round(amount, 6)):
        raise Invalid(
            "An amount is between 0 and a thousand million, with at most 6 decimals.",
            es="Un importe está entre 0 y mil millones, con 6 decimales como máximo.",
        )
    return amount
