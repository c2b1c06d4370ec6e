version: 2
name: Boxes and radio buttons are ticked and cleared
url: ${base}/commands/actions
steps:
  - for_each:
      in: [Checkbox one, Checkbox three]
      as: box
      steps:
        - check: {contains: "${box}", in: {css: .action-checkboxes}}
        - expect: {checked: {contains: "${box}", in: {css: .action-checkboxes}}}
  - expect: {disabled: {name: Checkbox two is disabled, in: {css: .action-checkboxes}}}

  - for_each:
      in: [Checkbox one, Checkbox two]
      as: box
      steps:
        - check: {contains: "${box}", in: {css: .action-multiple-checkboxes}}
        - expect: {checked: {contains: "${box}", in: {css: .action-multiple-checkboxes}}}

  - for_each:
      in: [Radio one has, Radio two has, Radio one has]
      as: choice
      steps:
        - check: {contains: "${choice}"}
        - expect: {checked: {contains: "${choice}"}}
  - expect: {disabled: Radio three is disabled}

  # These boxes start out ticked.
  - for_each:
      in: [Checkbox one, Checkbox three]
      as: box
      steps:
        - uncheck: {contains: "${box}", in: {css: .action-check}}
        - expect: {unchecked: {contains: "${box}", in: {css: .action-check}}}
        - check: {contains: "${box}", in: {css: .action-check}}
        - uncheck: {contains: "${box}", in: {css: .action-check}}
        - expect: {unchecked: {contains: "${box}", in: {css: .action-check}}}
  - expect: {disabled: {name: Checkbox two is disabled, in: {css: .action-check}}}
