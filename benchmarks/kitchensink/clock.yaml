version: 2
name: The page reads the time that the flow sets
url: ${base}/commands/spies-stubs-clocks
setup:
  - clock: {at: 2033-05-18T03:33:20Z, frozen: true}   # 2,000,000,000 seconds after the start of 1970
steps:
  - click: {css: "#clock-div"}
  - expect: {text: 2000000000, exact: true, in: {css: "#clock-div"}}
  - click: {css: "#tick-div"}
  - expect: {text: 2000000000, exact: true, in: {css: "#tick-div"}}
  - clock: {advance: 10s}
  - click: {css: "#tick-div"}
  - expect: {text: 2000000010, exact: true, in: {css: "#tick-div"}}
