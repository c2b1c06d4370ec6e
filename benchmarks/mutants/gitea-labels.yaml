version: 2
name: Labels are added, renamed and deleted
url: ${base}/harbor/tariffs/labels
problems: fail
steps:
  - click: {role: button, name: New Label}
  - fill: {label: Label name, value: customs}
  - fill: {css: "input[name=color]", value: "#336699"}
  - click: {role: button, name: Save}
  - expect: [customs, 5 labels]
  - click: {role: link, name: Edit, row: docs}
  - fill: {label: Label name, value: manuals}
  - click: {role: button, name: Save}
  - expect: {text: [manuals, feature], no_text: docs}
  - click: {role: link, name: Delete, row: bug}
  - click: {role: button, name: Confirm}
  - expect: {text: [4 labels, customs], no_text: bug}
