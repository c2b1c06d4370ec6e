version: 2
name: A click gives a field the focus, and a picture is taken
url: ${base}/commands/misc
steps:
  - click: {label: Name}
  - expect: {focused: {label: Name}, element: {label: Name}, attribute: {id: name}}
  - click: {label: Description}
  - expect: {focused: {label: Description}, element: {label: Description}, attribute: {id: description}}
  - screenshot: form
