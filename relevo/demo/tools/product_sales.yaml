name: product_sales
title: Ventas por producto
description: Unidades vendidas, importe y margen de cada producto, de más a menos vendido.
source: demo
table: order_lines
joins: [orders, products]
filters:
  - {column: orders.status, op: not_equals, value: anulado}
  - {column: orders.ordered_at, op: between, name: ordered, label: Fecha del pedido}
  - {column: products.family, op: contains, name: family, label: Familia}
  - {column: products.name, op: contains, name: product, label: Producto}
group_by:
  - {column: products.name, name: product, label: Producto}
  - {column: products.family, name: family, label: Familia}
totals:
  - {sum: quantity, name: units, label: Unidades}
  - {sum: amount, name: amount, label: Importe en euros}
  - {sum: amount - quantity * products.cost, name: margin, label: Margen en euros}
order_by: [-amount]
meaning:
  grain: Un producto.
  synonyms: [artículos más vendidos, rentabilidad, best sellers]
  caveats: ["El importe y el margen no restan el descuento del pedido, así que no cuadran con las ventas por mes."]
quick_actions:
  - label: Productos más vendidos el mes pasado
    arguments: {ordered_from: last_month, ordered_to: last_month}
