"""The tables of Distribuciones Valdeolmo, in types that all three engines have."""

from typing import Any

from sqlalchemy import Column, Date, DateTime, ForeignKey, Integer, MetaData, Numeric, Table, Unicode

DEMO = MetaData()


def _table(name: str, comment: str, *columns: Column[Any]) -> Table:
    key = Column("id", Integer, primary_key=True, autoincrement=False)
    return Table(name, DEMO, key, *columns, comment=comment, mysql_charset="utf8mb4")


def _column(name: str, kind: Any, comment: str, **options: Any) -> Column[Any]:
    return Column(name, kind, comment=comment, **{"nullable": False, **options})


def _link(name: str, table: str, **options: Any) -> Column[Any]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=False, index=True, **options)


_TEXT, _EUROS = Unicode(80), Numeric(10, 2)

_table(
    "sellers",
    "Comerciales. Cada uno lleva una cartera de clientes",
    _column("name", _TEXT, "Comercial"),
    _column("email", Unicode(254), "Correo", unique=True),
)
_table(
    "customers",
    "Clientes: bares, restaurantes, hoteles y tiendas",
    _column("name", _TEXT, "Cliente", unique=True),
    _column("town", _TEXT, "Localidad"),
    _column("zone", _TEXT, "Zona de reparto: Urbana, Comarcal o Provincial"),
    _column("category", _TEXT, "Categoría de crédito: Inicial, Habitual o Preferente"),
    _column("credit_limit", _EUROS, "Límite de crédito en euros"),
    _column("payment_days", Integer, "Plazo de pago en días"),
    _column("customer_since", Date, "Fecha de alta"),
    _link("seller_id", "sellers"),
)
_table(
    "products",
    "Catálogo de productos",
    _column("code", Unicode(12), "Referencia", unique=True),
    _column("name", _TEXT, "Producto"),
    _column("family", _TEXT, "Familia"),
    _column("price", _EUROS, "Precio de tarifa en euros, sin IVA"),
    _column("cost", _EUROS, "Coste en euros"),
)
_table(
    "orders",
    "Pedidos de clientes. Un pedido anulado no es una venta",
    _link("customer_id", "customers"),
    _column("ordered_at", DateTime, "Fecha y hora del pedido", index=True),
    _column("status", _TEXT, "Estado: pendiente, entregado o anulado"),
    _column("subtotal", _EUROS, "Suma de las líneas en euros"),
    _column("discount", _EUROS, "Descuento por volumen en euros"),
    _column("shipping", _EUROS, "Portes en euros"),
    _column("total", _EUROS, "Total en euros, sin IVA"),
)
_table(
    "order_lines",
    "Líneas de pedido: un producto en un pedido",
    _link("order_id", "orders"),
    _link("product_id", "products"),
    _column("quantity", Integer, "Unidades"),
    _column("unit_price", _EUROS, "Precio por unidad en euros"),
    _column("amount", _EUROS, "Importe en euros, antes del descuento"),
)
_table(
    "deliveries",
    "Entregas: una por cada pedido no anulado",
    _link("order_id", "orders", unique=True),
    _column("promised_on", Date, "Fecha prometida"),
    _column("delivered_on", Date, "Fecha de entrega", nullable=True),
    _column("status", _TEXT, "Estado: pendiente, a tiempo o con retraso"),
    _column("days_late", Integer, "Días de retraso"),
    _column("reason", _TEXT, "Motivo del retraso", nullable=True),
)

# Marks a database as the demo's, so that loading again never touches anyone's own tables of the same names.
MARK = Table("relevo_demo", DEMO, Column("loaded_on", Date, nullable=False))
