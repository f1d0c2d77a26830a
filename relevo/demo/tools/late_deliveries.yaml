name: late_deliveries
title: Entregas con retraso
description: Entregas que llegaron después de la fecha prometida, con el cliente, los días de retraso y el motivo.
source: demo
table: deliveries
joins: [orders, customers]
columns:
  - {column: order_id, name: order, label: Pedido}
  - {column: customers.name, name: customer, label: Cliente}
  - {column: customers.zone, name: zone, label: Zona}
  - {column: promised_on, label: Prometida}
  - {column: delivered_on, label: Entregada}
  - {column: days_late, label: Días de retraso}
  - {column: reason, label: Motivo}
filters:
  - {column: status, value: con retraso}
  - {column: promised_on, op: between, name: promised, label: Fecha prometida}
  - {column: customers.name, op: contains, name: customer, label: Cliente}
  - {column: customers.zone, name: zone, label: Zona, description: "Urbana, Comarcal o Provincial."}
totals:
  - {function: count, name: deliveries, label: Entregas con retraso}
  - {avg: days_late, name: average_days_late, label: Retraso medio en días}
order_by: [-promised_on]
meaning:
  grain: Una entrega.
  synonyms: [retrasos, pedidos que llegaron tarde, late deliveries]
quick_actions:
  - label: Entregas con retraso de los últimos 30 días
    arguments: {promised_from: today-30}
