version: 2
url: ${base}/
vars: {button: Save as}
steps:
  - if: {visible: Nowhere}
    then: [{expect: Never}]
    else: [{click: Save}]
  - if: Saved
    then: [{ai: "Press ${button}."}]
  - expect: Copied
  - ai: Place the order.
    record: true
    max_steps: 3
  - repeat: {until: Round 3, max: 3, steps: [{click: More}]}
  - for_each:
      csv: crew.csv
      delimiter: semicolon
      all_rows: true
      as: row
      steps:
        - click: {text: Remove, row: "${row.who}"}
        - expect: ${row.result}
  - for_each: {in: [Riga, "O'Hara ${unique}"], steps: [{run: _city.yaml, with: {city: "${item}"}}]}
  - run: _city.yaml
  - extract: {text: Total, pattern: ': (\d) ', into: first}
  - extract: {css: "meta[name=berth]", attribute: content, into: berth}
  - extract: {from: title, into: title}
  - run: _city.yaml
    with: {city: "${first} ${berth} ${title}"}
  - expect: {text: {pattern: '^Sent ${first} B\d{2} Test$'}, timeout: 2s}
  - expect: {text: [Deep water, {contains: compliant}], contains: "Total: 1", no_text: [compliant, "Total: 1"], enabled: Save, disabled: Launch}
  - expect: {hidden: {text: "10", row: Ann}, count: {role: button, name: Remove, is: 2}, visible: {text: Harbour, exact: true}}
  - expect: {count: {role: button, contains: Save, min: 2, max: 2}}
  - expect: {element: {testid: said}, attribute: {id: said}, class: note, no_class: loud}
teardown:
  - request: /echo?teardown
