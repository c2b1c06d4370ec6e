name: TodoMVC
url: ${todomvc}
steps:
  - for_each:
      in: [Buy milk, Water the plants, Call the bank]
      steps:
        - fill: {label: "What needs to be done?", value: "${item}", submit: true}
  - expect: 3 items left
  - check: {role: checkbox, row: Buy milk}
  - expect: 2 items left
  - click: Active
  - expect: {text: Call the bank, no_text: Buy milk}
  - click: {text: Call the bank, count: 2}
  - fill: {css: .edit, value: Call the vet, submit: true}
  - expect: {text: Call the vet, no_text: Call the bank}
  - hover: Water the plants
  - click: {role: button, row: Water the plants}
  - expect: {text: 1 item left, no_text: Water the plants}
  - click: All
  - click: Clear completed
  - expect: {count: {css: "#todo-list li", is: 1}}
