version: 2
name: Orders are filtered, counted and followed
url: ${base}/freight
problems: fail
steps:
  - expect: [240 rows, 12 rows]
  - click: {role: link, name: orders}
  - select: {css: "select[name=_filter_column]", option: quantity}
  - select: {css: "select[name=_filter_op]", option: ">"}
  - fill: {css: "input[name=_filter_value]", value: "450"}
  - click: {role: button, name: Apply}
  - expect: rows where quantity > 450
  - click: {role: link, name: freight}
  - click: {role: link, name: ports}
  - expect: {url: /freight/ports, text: 12 rows}
  - click: {role: link, row: Busan}
  - expect: {url: /freight/ports/3, text: [South Korea, Busan Terminals]}
  - click: {role: link, name: ports}
  - click: {role: link, name: operator, nth: 1}
  - expect: {url: "_facet=operator"}
