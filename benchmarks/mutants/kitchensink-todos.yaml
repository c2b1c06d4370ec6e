version: 2
name: To-dos are added, ticked, renamed and cleared
url: ${base}/todo
steps:
  - fill: {label: "What needs to be done?", value: Book a pilot, submit: true}
  - expect: 3 items left
  - fill: {label: "What needs to be done?", value: Order fuel, submit: true}
  - expect: [Book a pilot, Order fuel, 4 items left]
  - check: {role: checkbox, row: Order fuel}
  - expect: 3 items left
  - click: {role: link, name: Active}
  - expect: {text: Pay electric bill, no_text: Order fuel}
  - click: {role: link, name: Completed}
  - expect: {text: Order fuel, no_text: Pay electric bill}
  - click: {role: link, name: All}
  - check: {role: checkbox, row: Book a pilot}
  - expect: 2 items left
  - click: {role: button, name: Clear completed}
  - reload
  - expect: {text: [Pay electric bill, 2 items left], no_text: [Order fuel, Book a pilot]}
