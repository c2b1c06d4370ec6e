version: 2
name: Every action
description: With the other flows here, it has every key that can be exported.
tags: [smoke]
url: ${base}/
vars: {port: Oslo}
secrets: {FLOW_TEST_PASSWORD: [127.0.0.1]}
files: [crew.csv]
browser: {viewport: 1100x900, locale: en-GB, time_zone: Europe/Oslo, ignore_certificate_errors: true}
timeout: 8s
problems: {then: fail, except: [/prices]}
steps:
  - click: Save
    effect: {appeared: Saved, changes: true}
    timeout: 9s
  - click: {name: Probe, button: right, hold: shift, x: 5, y: 5}
  - expect: Pressed 2 1 true
  - click: {text: Probe, count: 2}
  - expect: Pressed 0 2 false
  - click: {role: button, name: Remove, row: Ann}
  - expect: {text: Removed Ann, in: {testid: said}, exact: true}
  - click: {role: button, name: Remove, nth: 1, of: 2}
  - expect: Removed Mary Ann
  - click: {name: Send, in: Crew}
  - expect: Crew sent
  - fill: {label: City, value: Riga, submit: true}
  - click: {name: Send, in: Billing}
  - click: {role: button, name: Zoom, frame: Chart}
  - fill: {label: City, value: Os}
  - fill: {label: City, value: la, append: true}
  - fill: {label: City, value: lo, replace: la}
  - press: {key: enter, label: City}
  - expect: {text: "Sent ${port}", value: {label: City, is: Oslo}}
  - fill: {label: Fickle, value: x, must_stick: false}
  - fill: {label: Password, value: "${secret.FLOW_TEST_PASSWORD}"}
  - expect: Length 14
  - select: {label: Size, option: Large, must_stick: true}
  - select: {label: Flags, option: Red, deselect: true}
  - expect: {value: {label: Size, pattern: ^Large$}}
  - expect: {value: {label: Flags, is: Blue}}
  - check: Insured
  - expect: {checked: Insured}
  - uncheck: Insured
  - focus: {label: City}
  - expect: {unchecked: Insured, focused: {label: City}}
  - hover: Tip
  - expect: Hovered
  - upload: {label: Invoice, file: crew.csv}
  - expect: Got crew.csv
  - drag: {from: Crate, to: Hold}
  - expect: Dropped
  - drag: {from: Handle, dx: 30, dy: 2}
  - expect: Moved 30
  - scroll: {testid: pane, x: 20, y: 50}
  - expect: {element: {testid: pane}, scroll: {x: 20, y: {min: 50, max: 50}}}
  - scroll_to: Far below
  - expect: {in_view: Far below}
  - scroll: top
  - expect: {scroll: top, out_of_view: Far below}
  - click: Flash
  - expect: {appeared: Toast}
  - click: Sink
  - dialog: {answer: dismiss, says: Sink it}
  - expect: Afloat
  - click: Rename
  - dialog: {answer: accept, value: Vega}
  - expect: Named Vega
  - click: Warn
  - expect: Mind the gap
  - click: Download
    effect: {download: orders}
  - expect: {download: {name: orders.csv, text: mug, no_text: pen}}
  - click: Aside
  - tab: 2
  - expect: {text: Elsewhere, url: /other}
  - tab: {number: 2, close: true}
  - click: Onward
    effect: {url: /other}
  - back
  - forward
  - reload
  - expect: {status: 200, title: Test, no_url: /}
  - goto: /
  - resize: 900x700
  - screenshot: end
