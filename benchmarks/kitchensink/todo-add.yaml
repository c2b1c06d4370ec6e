version: 2
name: The list starts with two tasks, and a new one goes last
url: ${base}/todo
steps:
  - expect: {count: {role: listitem, in: {css: .todo-list}, is: 2}}
  - expect: {text: Pay electric bill, exact: true, in: {css: .todo-list li, nth: 1}}
  - expect: {text: Walk the dog, exact: true, in: {css: .todo-list li, nth: last}}
  - fill: {label: "What needs to be done?", value: Water the ferns, submit: true}
  - expect: {count: {role: listitem, in: {css: .todo-list}, is: 3}}
  - expect: {text: Water the ferns, exact: true, in: {css: .todo-list li, nth: last}}
