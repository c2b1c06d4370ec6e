# yaml-language-server: $schema=../../docs/flow.schema.json
# A subflow: checkout.yaml runs it, so a run of this folder leaves it out.
version: 2
vars:
  quantity: 1
steps:
  - fill: {label: Search products, value: "${product}", submit: true}
  - click: {role: link, name: "${product}"}
  - fill: {label: Quantity, value: "${quantity}"}
  - click: Add to basket
