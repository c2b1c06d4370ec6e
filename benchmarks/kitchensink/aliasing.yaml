version: 2
name: A button in a table changes, and another fetches a comment
url: ${base}/commands/aliasing
steps:
  - click: {name: Change, nth: 1}
  - expect: {element: {role: button, in: {role: table}, nth: 1}, class: btn-success}
  - expect: {text: Changed, in: {role: button, in: {role: table}, nth: 1}}
  - click: Get Comment
  - expect: {request: {method: GET, url: /api/comments/*, status: 200}}
