version: 2
name: Orders are paged through, deleted and searched
url: ${base}/?page=orders
steps:
  - expect: [ORD-1001, ORD-1010]
  - click: {role: button, name: Next Page}
  - expect: {text: ORD-1011, no_text: ORD-1001}
  - click: {text: Delete, row: ORD-1012}
  - click: {role: button, name: OK}
  - expect: {text: [ORD-1013, ORD-1021], no_text: ORD-1012, visible: {text: "449", row: ORD-1013}}
  - fill: {label: Search products, value: Oak planks, submit: true}
  - expect: {text: ORD-1003, no_text: [Hex bolts, Hose clamps]}
