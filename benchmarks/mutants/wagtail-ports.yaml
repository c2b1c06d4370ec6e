version: 2
name: A port is added, changed and deleted
url: ${base}/admin/snippets/guides/port/
problems: fail
steps:
  - expect: 12 ports
  - click: {role: link, name: Add port}
  - fill: {label: Name, value: Oslo}
  - fill: {label: Country, value: Norway}
  - click: {role: button, name: Save}
  - expect: {text: 13 ports, visible: {text: Norway, row: Oslo}}
  - click: {role: link, name: Lagos}
  - check: {role: checkbox, name: Open at night}
  - click: {role: button, name: Save}
  - expect: {visible: {text: "True", row: Lagos}}
  - click: {role: button, name: "More options for 'Osaka'"}
  - click: {role: link, name: Delete}
  - click: {role: button, name: "Yes, delete"}
  - expect: {text: 12 ports, no_text: Japan}
