version: 2
name: A click marks an item of a list
url: ${base}/utilities
steps:
  - expect: {element: {role: listitem, text: Watches}, no_class: active}
  - click: {contains: Watches}
  - expect: {element: {role: listitem, text: Watches}, class: active}
