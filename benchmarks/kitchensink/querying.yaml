version: 2
name: Elements are found by selector, by text and inside others
url: ${base}/commands/querying
steps:
  - expect: {text: Button, in: {css: "#query-btn"}}
  - expect: {text: Button, in: {css: .query-btn}}
  - expect: {text: Button, in: {css: "#querying .well > button", nth: 1}}
  - expect:
      element: {css: "[data-test-id=test-example]"}
      class: example
      attribute: {data-test-id: test-example}
      style: {position: static}

  - expect: {element: {text: bananas, in: {css: .query-list}}, class: third}
  - expect: {element: {text: {pattern: '^b\w+'}, in: {css: .query-list}}, class: third}
  - expect: {element: {text: apples, in: {css: .query-list}}, class: first}
  - expect: {element: {role: list, text: oranges}, class: query-list}
  - expect: {element: {role: button, name: Save Form}, class: btn}

  - expect: {element: {role: textbox, nth: 1, in: {css: .query-form}}, attribute: {placeholder: Email}}
  - expect: {element: {role: textbox, nth: last, in: {css: .query-form}}, attribute: {placeholder: Password}}

  - expect: {visible: {css: "html:root"}}
  - expect: {element: {role: list, text: Buckle my shoe}, class: query-ul}
