# yaml-language-server: $schema=../../docs/flow.schema.json
version: 2
name: Search shows each product's price
tags: [smoke]
url: ${base}
vars:
  base: http://127.0.0.1:3000
steps:
  - for_each:
      csv: prices.csv
      steps:
        - fill: {label: Search products, value: "${product}", submit: true}
        - click: {role: link, name: "${product}"}
        - expect: {title: "${product}", text: "${price}"}
