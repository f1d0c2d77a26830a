name: top_customers
title: Mejores clientes
description: Los diez clientes que más compraron en un periodo.
source: demo
table: orders
joins: [customers]
filters:
  - {column: status, op: not_equals, value: anulado}
  - {column: ordered_at, op: between, name: ordered, label: Fecha del pedido}
  - {column: customers.zone, name: zone, label: Zona, description: "Urbana, Comarcal o Provincial."}
group_by:
  - {column: customers.name, name: customer, label: Cliente}
  - {column: customers.town, name: town, label: Localidad}
totals:
  - {sum: total, name: sales, label: Compras en euros}
  - {function: count, name: orders, label: Pedidos}
order_by: [-sales]
top: 10
meaning:
  grain: Un cliente.
  synonyms: [ranking de clientes, quién compra más, best customers]
  caveats: [Los importes no llevan IVA., Los totales son de todos los clientes y no solo de los diez.]
quick_actions:
  - label: Los diez mejores clientes de los últimos 90 días
    arguments: {ordered_from: today-90}
