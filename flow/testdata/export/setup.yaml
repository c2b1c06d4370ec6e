version: 2
url: ${base}/?order=${order}
setup:
  - request: {url: /echo, json: {id: 7, code: 007, tags: [a]}, status: 200, into: {order: /id}, answer: {json: {code: "007"}, at: {/tags: {count: 1}}}}
  - request: {method: PUT, url: /echo, headers: {X-Kind: "${secret.FLOW_TEST_PASSWORD}"}, body: plain words, answer: plain}
  - request: {url: /echo, form: {port: Oslo}, answer: port=Oslo}
  - cookie: {name: theme, value: dark, path: /, http_only: true, same_site: lax}
  - cookie: {name: far, value: away, domain: shop.test, secure: true}
  - local_storage: {seen: "12", old: x}
  - clock: {at: 2031-06-01 12:00, frozen: true}
  - stub: {url: /prices, json: {from: the stub}, status: 200, headers: {X-Kind: stub}}
  - stub: {url: /prices, method: GET, body: Once only, times: 1, delay: 10ms}
steps:
  - session_storage: {step: "2"}
  - local_storage: {old: {remove: true}}
  - expect:
      url: /?order=7
      cookie: [{name: theme, is: dark, not: light, contains: ar, pattern: ^d}, {name: far, domain: shop.test}]
      local_storage: {seen: {min: 10}, old: {absent: true}}
      session_storage: {step: "2"}
  - extract: {cookie: theme, into: a}
  - extract: {local_storage: seen, into: b}
  - extract: {session_storage: step, into: c}
  - request: {url: /echo, body: "${a} ${b} ${c}", answer: dark 12 2}
  - cookie: {name: theme, remove: true}
  - expect: {cookie: {name: theme, absent: true}}
  - click: Prices
  - expect: Once only
  - click: Prices
  - expect: the stub
  - stub: {url: /prices, file: prices.json}
  - click: Prices
  - expect: the file
  - stub: {url: /prices/**, abort: true}
  - click: Prices
  - expect: No prices
  - clear: [stubs, cookies, local_storage, session_storage]
  - expect: {empty: [cookies, local_storage, session_storage]}
  - click: Prices
  - expect: the server
  - offline
  - click: Prices
  - expect: No prices
  - offline: false
  - click: Order
    effect: {sends: POST /echo}
  - expect:
      request:
        url: /echo
        method: POST
        status: 200
        body: mug
        headers: {X-Kind: order}
        json:
          id: ${order}
        answer: {at: {/items/1: pen}}
        times: 1
  - click: List
  - expect: {request: {url: /echo, count: 2}}
  - click: Post
  - expect: {request: {url: /echo, form: {port: Oslo}}}
  - click: Date
  - expect: Year 2031
  - clock: {advance: 11m}
  - expect: Expired
