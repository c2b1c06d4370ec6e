version: 2
name: Fields answer to the focus, can be emptied, and are sent
url: ${base}/commands/actions
steps:
  - focus: Password
  - expect: {element: {label: Password}, class: focus}
  - expect: {element: {css: label, text: Password}, attribute: {style: "color: orange;"}}

  - fill: {label: Full Name, value: Kim Berg}
  - press: Tab
  - expect: {element: {label: Full Name}, class: error}
  - expect: {element: {css: label, text: Full Name}, attribute: {style: "color: red;"}}

  - fill: {label: Describe, value: A first draft}
  - expect: {value: {label: Describe, is: A first draft}}
  - fill: {label: Describe, value: ""}
  - expect: {value: {label: Describe, is: ""}}

  - fill: {label: Coupon Code, value: SPRING, submit: true}
  - expect: {text: Your form has been submitted!, in: {css: .action-form + p}}
