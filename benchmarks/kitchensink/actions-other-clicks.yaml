version: 2
name: A double click and a right click each turn a text into a field
url: ${base}/commands/actions
steps:
  - click: {text: Double click to edit, count: 2}
  - expect: {hidden: {css: .action-div}, visible: {css: .action-input-hidden}}
  - click: {text: Right click to edit, button: right}
  - expect: {hidden: {css: .rightclick-action-div}, visible: {css: .rightclick-action-input-hidden}}
