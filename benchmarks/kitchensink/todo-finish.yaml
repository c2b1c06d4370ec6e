version: 2
name: A finished task is marked, filtered and cleared away
url: ${base}/todo
steps:
  - check: {role: checkbox, row: Pay electric bill}
  - expect: {element: {role: listitem, text: Pay electric bill}, class: completed}

  - click: Active
  - expect: {count: {css: .todo-list li, is: 1}, no_text: Pay electric bill}
  - expect: {text: Walk the dog, exact: true, in: {css: .todo-list li}}

  - click: Completed
  - expect: {count: {css: .todo-list li, is: 1}, no_text: Walk the dog}
  - expect: {text: Pay electric bill, exact: true, in: {css: .todo-list li}}

  - click: All
  - click: Clear completed
  - expect: {count: {css: .todo-list li, is: 1}, no_text: [Pay electric bill, Clear completed]}
