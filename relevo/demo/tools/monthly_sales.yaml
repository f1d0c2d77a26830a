name: monthly_sales
title: Ventas por mes
description: Cuánto se vendió cada mes, en euros y en número de pedidos.
source: demo
table: orders
joins: [customers]
filters:
  - {column: status, op: not_equals, value: anulado}
  - {column: ordered_at, op: between, name: ordered, label: Fecha del pedido}
  - {column: customers.name, op: contains, name: customer, label: Cliente}
  - {column: customers.zone, name: zone, label: Zona, description: "Urbana, Comarcal o Provincial."}
group_by:
  - {column: ordered_at, by: month, name: month, label: Mes}
totals:
  - {sum: total, name: sales, label: Ventas en euros}
  - {function: count, name: orders, label: Pedidos}
meaning:
  definition: Una venta es un pedido no anulado, en el mes en que se pidió, con su descuento y sus portes.
  grain: Un mes.
  synonyms: [facturación, ingresos, sales, revenue]
  caveats: [Los importes no llevan IVA., El mes en curso está incompleto.]
quick_actions:
  - label: Ventas por mes del último año
    arguments: {ordered_from: month-12}
