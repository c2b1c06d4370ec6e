version: 2
name: Lists and a slider keep what is chosen
url: ${base}/commands/actions
steps:
  - expect: {value: {role: combobox, is: --Select a fruit--}}
  # An option is named by its text, or by the value that the form would send.
  - select: {role: combobox, option: apples}
  - expect: {element: {css: ".action-select :checked"}, attribute: {value: fr-apples}}
  - select: {role: combobox, option: fr-bananas}
  - expect: {value: {role: combobox, is: bananas}}

  - for_each:
      in: [apples, fr-oranges, bananas]
      as: fruit
      steps:
        - select: {role: listbox, option: "${fruit}"}
  - expect: {value: {role: listbox, is: "apples, oranges, bananas"}}
  - expect: {element: {css: ".action-select-multiple :checked", nth: 1, of: 3}, attribute: {value: fr-apples}}
  - expect: {element: {css: ".action-select-multiple :checked", nth: 2}, attribute: {value: fr-oranges}}
  - expect: {element: {css: ".action-select-multiple :checked", nth: 3}, attribute: {value: fr-bananas}}

  - fill: {role: slider, value: 25}
  - expect: {text: 25, exact: true, in: {css: .trigger-input-range + p}}
