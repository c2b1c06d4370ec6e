# yaml-language-server: $schema=../../docs/flow.schema.json
version: 2
name: Checkout
needs: login.yaml
steps:
  - run: add.yaml
    with: {product: Blue mug, quantity: 2}
  - run: add.yaml
    with: {product: Fountain pen}
  - goto: /basket
  - click: {role: button, name: Remove, row: Fountain pen}
  - expect: {count: {role: button, name: Remove, is: 1}}
  - extract: {text: {pattern: "^Total"}, pattern: "€.*", into: total}
  - click: Check out
  - fill: {label: Recipient, value: Demo Customer}
  - fill: {label: Street, value: 1 Sample Street}
  - fill: {label: Postcode, value: 01234}
  - select: {label: Delivery, option: "Standard (free)"}
  - check: I accept the terms
  - click: Place order
  - expect: {url: /orders, text: [2 × Blue mug, "${total}"]}
