name: my_customers
title: Mis clientes
description: La cartera del comercial que pregunta, con la categoría, el límite de crédito y el plazo de pago de cada cliente.
source: demo
table: customers
joins: [sellers]
columns:
  - {column: name, label: Cliente}
  - {column: town, label: Localidad}
  - {column: category, label: Categoría}
  - {column: credit_limit, label: Límite de crédito en euros}
  - {column: payment_days, label: Días de pago}
filters:
  - {column: name, op: contains, name: customer, label: Cliente}
  - {column: category, label: Categoría, description: "Inicial, Habitual o Preferente."}
totals:
  - {function: count, name: customers, label: Clientes}
  - {sum: credit_limit, name: credit, label: Crédito concedido en euros}
order_by: [name]
scope: {column: sellers.email, caller: email}
meaning:
  grain: Un cliente.
  synonyms: [mi cartera, my customers]
quick_actions: [Mis clientes y su crédito]
