version: 2
name: A field takes text and editing keys
url: ${base}/commands/actions
steps:
  - fill: {label: Email address, value: kim@example.com}
  - expect: {value: {label: Email address, is: kim@example.com}}
  - for_each:
      in: [ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Delete, ControlOrMeta+a, Backspace, Alt, Control, Meta, Shift]
      as: key
      steps:
        - press: ${key}
  - expect: {value: {label: Email address, is: ""}}
  - fill: {label: Email address, value: robin@example.com, append: true}
  - expect: {value: {label: Email address, is: robin@example.com}}
  - expect: {disabled: Disabled Textarea}
