"""What a definition on the shop means, worked out in plain Python. It shares no code with the product."""

import operator
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

from tests.sqltools.shop import ROWS, ZONE

_COMPARE = {
    "equals": operator.eq,
    "greater_than": operator.gt,
    "at_least": operator.ge,
    "less_than": operator.lt,
    "at_most": operator.le,
}


def _six_places(value):
    return Decimal(int(abs(value) * 10**6 + Fraction(1, 2)) * (-1 if value < 0 else 1)).scaleb(-6)


def _day(value):
    if isinstance(value, datetime):
        return (value.astimezone(ZoneInfo(ZONE)) if value.tzinfo else value).date()
    return value


_ARITHMETIC = {
    "*": operator.mul,
    "/": lambda a, b: _six_places(Fraction(a) / Fraction(b)) if b else None,
    "-": lambda a, b: (_day(a) - _day(b)).days if isinstance(a, date) else a - b,
}


def _joined():
    orders, customers = ({row["id"]: row for row in ROWS[name]} for name in ("orders", "customers"))
    for item in ROWS["items"]:
        order = orders[item["order_id"]]
        customer = customers.get(order["customer_id"], dict.fromkeys(ROWS["customers"][0]))
        yield item | {f"orders.{k}": v for k, v in order.items()} | {f"customers.{k}": v for k, v in customer.items()}


JOINED = list(_joined())


def value_of(row, column):
    if column in row:
        return row[column]
    left, op, right = column.split()
    return None if row[left] is None or row[right] is None else _ARITHMETIC[op](row[left], row[right])


def _holds(value, op, wanted):
    value = _day(value)
    if op == "empty":
        return (value is None or not str(value).strip()) == wanted
    if value is None:
        return op == "not_equals"
    if op == "between":
        return wanted[0] <= value <= wanted[1]
    if op == "contains":
        return wanted.lower() in value.lower()
    if op == "in":
        return value in wanted
    return value != wanted if op == "not_equals" else _COMPARE[op](value, wanted)


def _total(rows, function, column):
    values = [v for row in rows if (v := value_of(row, column) if column else 1) is not None]
    if function.startswith("count"):
        return len(set(values) if function == "count_distinct" else values)
    if not values:
        return None
    if function == "avg":
        return _six_places(Fraction(sum(values)) / len(values))
    return {"sum": sum, "min": min, "max": max}[function](values)


def _key(row, column, by):
    value = value_of(row, column)
    if value is None or by is None:
        return value
    day = _day(value)
    return {
        "day": day,
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": date(day.year, 1, 1),
    }[by]


def answer(columns, filters, groups, totals, order, top):
    """The rows as lists, the totals, and how many rows match. `order` holds positions in a row."""
    rows = [row for row in JOINED if all(_holds(value_of(row, column), op, wanted) for column, op, wanted in filters)]
    overall = [_total(rows, *total) for total in totals]
    if groups:
        by_key = {}
        for row in rows:
            by_key.setdefault(tuple(_key(row, *group) for group in groups), []).append(row)
        listed = [[*key, *(_total(members, *total) for total in totals)] for key, members in by_key.items()]
        order = [*order, *((place, False) for place in range(len(groups)))]
    else:
        listed = [[value_of(row, column) for column in columns] for row in rows] if columns else [overall]
    for place, descending in reversed(order):
        known = sorted(
            (row for row in listed if row[place] is not None), key=lambda row: row[place], reverse=descending
        )
        listed = known + [row for row in listed if row[place] is None]
    return listed[:top], overall, len(listed)
