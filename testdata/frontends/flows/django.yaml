name: Django's admin
url: ${django}/admin/
steps:
  - fill: {label: Username, value: ada}
  - fill: {label: Password, value: test-password}
  - click: Log in
  - expect: Site administration
  - click: Groups
  - click: Add group
  - fill: {label: Name, value: Editors}
  - click: Save
  - expect: {visible: {role: row, text: Editors}}
  - fill: {label: Search, value: edit, submit: true}
  - expect: {text: 1 result, no_text: Auditors}
  - click: {role: link, name: Editors}
  - fill: {label: Name, value: Editors in chief}
  - click: Save
  - expect: {visible: {role: row, text: Editors in chief}}
  - click: {role: link, name: Editors in chief, near: Select group to change}
  - click: Delete
  - click: Yes, I’m sure
  - expect: {text: 0 groups, hidden: {role: row, text: Editors}}
