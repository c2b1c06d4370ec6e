version: 2
name: Three lists have their items, and a hidden text stays hidden
url: ${base}/commands/connectors
steps:
  - expect: {count: {role: listitem, in: {css: .connectors-each-ul}, is: 3}}
  - expect: {count: {role: listitem, in: {css: .connectors-its-ul}, min: 3}}
  - expect: {element: {css: .connectors-div}, style: {display: none}, hidden: This is a div}
  - expect: {text: Walk the dog, in: {css: .connectors-list li, nth: 1, of: 3}}
  - expect: {text: Feed the cat, in: {css: .connectors-list li, nth: 2}}
  - expect: {text: Write JavaScript, in: {css: .connectors-list li, nth: 3}}
