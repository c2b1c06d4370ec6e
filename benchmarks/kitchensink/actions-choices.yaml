version: 2
name: Lists and a slider keep what is chosen
url: ${base}/commands/actions
steps:
  - expect: {value: {role: combobox, is: --Select a fruit--}}
  - for_each:
      in: [apples, bananas]
      as: fruit
      steps:
        - select: {role: combobox, option: "${fruit}"}
        - expect: {element: {css: ".action-select :checked"}, attribute: {value: "fr-${fruit}"}}

  - for_each:
      in: [apples, oranges, bananas]
      as: fruit
      steps:
        - select: {role: listbox, option: "${fruit}"}
  - expect: {value: {role: listbox, is: "apples, oranges, bananas"}}
  - expect: {element: {css: ".action-select-multiple :checked", nth: 1, of: 3}, attribute: {value: fr-apples}}
  - expect: {element: {css: ".action-select-multiple :checked", nth: 2}, attribute: {value: fr-oranges}}
  - expect: {element: {css: ".action-select-multiple :checked", nth: 3}, attribute: {value: fr-bananas}}

  - fill: {role: slider, value: 25}
  - expect: {text: 25, exact: true, in: {css: .trigger-input-range + p}}
