"""The invented business of Distribuciones Valdeolmo, from the first of January of last year until a given day.

Discounts, carriage, route days and credit follow the demo's documents. Each day has its own seed, so loading again
tomorrow adds a day and changes no order.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import product
from random import Random
from typing import Any, NamedTuple

TIME_ZONE = "Europe/Madrid"
CUT_OFF = time(17)
LATE_SHARE = 0.07

Row = tuple[Any, ...]


class Zone(NamedTuple):
    name: str
    weekdays: tuple[int, ...]
    minimum: int
    carriage: int
    towns: tuple[str, ...]


class Customer(NamedTuple):
    id: int
    name: str
    town: str
    zone: Zone
    since: date
    size: float


ZONES = (
    Zone("Urbana", (0, 1, 2, 3, 4, 5), 150, 9, ("Valdeolmo", "Olmillos de la Vega")),
    Zone("Comarcal", (0, 2, 4), 300, 18, ("Peñarrosa", "Fuentelcierzo", "Sotoalbo")),
    Zone("Provincial", (1, 3), 500, 35, ("Torrenegral", "Castrolirio")),
)
# From this many euros, this percentage.
DISCOUNTS = ((5_000, 6), (2_000, 4), (800, 2), (0, 0))
# From this many months: the category, its limit and its days to pay.
CREDIT = ((25, "Preferente", 25_000, 45), (6, "Habitual", 8_000, 30), (0, "Inicial", 2_000, 15))

_SELLERS = ("Marta Olmedo", "Iván Robledo", "Lucía Saucedo", "Andrés Encinar", "Noelia Pineda")
_TRADES = {"Bar": 0.5, "Cafetería": 0.6, "Restaurante": 1.3, "Hotel": 3.2, "Ultramarinos": 1.0, "Asador": 1.6}
_NAMES = "El Cierzo|La Alameda|Los Álamos|Peñalba|La Espiga|El Molino|Las Eras|Doña Inés|La Fragua|El Mirador"
_REASONS = ("Falta de existencias", "Local cerrado", "Avería del vehículo", "Ruta cortada", "Error de preparación")
_CATALOGUE = {
    "Despensa": "Aceite de oliva 5 l=38.50|Arroz redondo 5 kg=8.90|Harina de trigo 25 kg=19.75|Garbanzos 5 kg=12.40"
    "|Tomate triturado 6 × 2,5 kg=21.30|Café en grano 1 kg=16.80|Azúcar 10 kg=13.20",
    "Bebidas": "Agua mineral 24 × 50 cl=6.20|Zumo de naranja 12 × 1 l=18.60|Vino tinto 6 × 75 cl=34.90"
    "|Cerveza, barril de 30 l=72.00|Refresco de limón 24 × 33 cl=14.40",
    "Refrigerados": "Leche entera 12 × 1 l=12.60|Queso curado 3 kg=44.70|Yogur natural 48 uds.=15.80"
    "|Huevos, 15 docenas=37.50|Jamón cocido 4 kg=33.20",
    "Carne fresca": "Pechuga de pollo 5 kg=34.50|Lomo de cerdo 4 kg=27.60|Ternera para guisar 5 kg=58.00",
    "Fruta y verdura": "Patatas 25 kg=21.00|Tomates 6 kg=11.70|Naranjas 15 kg=17.25|Cebollas 10 kg=9.80",
    "Congelados": "Merluza en filetes 5 kg=46.50|Croquetas de jamón 4 kg=26.80|Helado de vainilla 5 l=19.90"
    "|Guisantes 10 kg=22.40",
    "Limpieza": "Lavavajillas 20 l=41.00|Servilletas 4.800 uds.=28.30",
}


def demo_rows(today: date, first_seller_email: str | None = None) -> dict[str, list[Row]]:
    """By table, in the order of its columns. The first seller may be a real person, to try a row scope with."""
    first_day = date(today.year - 1, 1, 1)
    customers, products = list(_customers(first_day)), list(_products())
    emails = [f"comercial{number}@valdeolmo.example" for number in range(1, len(_SELLERS) + 1)]
    emails[0] = first_seller_email or emails[0]
    rows: dict[str, list[Row]] = {
        "sellers": [(number, *seller) for number, seller in enumerate(zip(_SELLERS, emails, strict=True), 1)],
        "customers": [_customer_row(customer, today) for customer in customers if customer.since <= today],
        "products": products,
        "orders": [],
        "order_lines": [],
        "deliveries": [],
    }
    for ordinal in range(first_day.toordinal(), today.toordinal() + 1):
        day, chance = date.fromordinal(ordinal), Random(ordinal)
        buyers = [customer for customer in customers if customer.since <= day]
        season = 1.4 if day.month in (7, 8, 12) else 1
        count = round(chance.randint(6, 10) * season * (0.3 if day.weekday() == 6 else 1))
        minutes = sorted(chance.randrange(7 * 60, 20 * 60) for _ in range(count))
        for minute, customer in zip(minutes, chance.sample(buyers, count), strict=True):
            _add_order(rows, chance, customer, datetime.combine(day, time(*divmod(minute, 60))), today)
    return rows


def next_route_day(zone: Zone, after: date) -> date:
    days = (after + timedelta(days=ahead) for ahead in range(1, 8))
    return next(day for day in days if day.weekday() in zone.weekdays)


def _customers(first_day: date) -> Iterator[Customer]:
    chance = Random(1)
    for number, (name, (trade, size)) in enumerate(product(_NAMES.split("|"), _TRADES.items()), 1):
        zone = ZONES[chance.choice((0, 0, 0, 1, 1, 2))]
        since = first_day + timedelta(days=(number - 42) * 38)
        yield Customer(number, f"{trade} {name}", chance.choice(zone.towns), zone, since, size)


def _customer_row(customer: Customer, today: date) -> Row:
    since = customer.since
    months = (today.year - since.year) * 12 + today.month - since.month - (today.day < since.day)
    credit = next(terms for least, *terms in CREDIT if months >= least)
    return (customer.id, customer.name, customer.town, customer.zone.name, *credit, since, customer.id % 5 + 1)


def _products() -> Iterator[Row]:
    chance = Random(2)
    items = [(family, *item.split("=")) for family, listed in _CATALOGUE.items() for item in listed.split("|")]
    for number, (family, name, price) in enumerate(items, 1):
        cost = _percent(Decimal(price), chance.randint(68, 84))
        yield (number, f"{family[:3].upper()}-{number:03}", name, family, Decimal(price), cost)


def _add_order(rows: dict[str, list[Row]], chance: Random, customer: Customer, at: datetime, today: date) -> None:
    order_id, zone, subtotal = len(rows["orders"]) + 1, customer.zone, Decimal(0)
    for product_id, _, _, _, price, _ in chance.sample(rows["products"], chance.randint(2, 6)):
        quantity = max(1, round(chance.lognormvariate(1.5, 0.7) * customer.size))
        subtotal += price * quantity
        rows["order_lines"].append(
            (len(rows["order_lines"]) + 1, order_id, product_id, quantity, price, price * quantity)
        )
    discount = _percent(subtotal, next(percent for least, percent in DISCOUNTS if subtotal >= least))
    shipping = Decimal(zone.carriage if subtotal < zone.minimum else 0)

    promised = next_route_day(zone, at.date())
    promised = promised if at.time() < CUT_OFF else next_route_day(zone, promised)
    is_cancelled, is_late, reason = chance.random() < 0.02, chance.random() < LATE_SHARE, chance.choice(_REASONS)
    arrives = next_route_day(zone, promised) if is_late else promised
    status = "anulado" if is_cancelled else "entregado" if arrives < today else "pendiente"
    rows["orders"].append(
        (order_id, customer.id, at, status, subtotal, discount, shipping, subtotal - discount + shipping)
    )
    if not is_cancelled:
        days_late = max(0, (min(arrives, today) - promised).days)
        delivered = arrives if arrives < today else None
        outcome = "con retraso" if days_late else "a tiempo" if delivered else "pendiente"
        rows["deliveries"].append(
            (
                len(rows["deliveries"]) + 1,
                order_id,
                promised,
                delivered,
                outcome,
                days_late,
                reason if days_late else None,
            )
        )


def _percent(amount: Decimal, percent: int) -> Decimal:
    return (amount * percent / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)
