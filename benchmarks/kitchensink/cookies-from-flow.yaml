version: 2
name: Cookies that the flow sets are there until it clears them
url: ${base}/commands/cookies
steps:
  - expect: {empty: cookies}
  - cookie: {name: theme, value: dark}
  - cookie: {name: theme, value: light, domain: shop.localhost}
  - expect:
      cookie:
        - {name: theme, is: dark, http_only: false, secure: false, path: /}
        - {name: theme, is: light, http_only: false, secure: false, path: /, domain: www.shop.localhost}
  - clear: cookies
  - expect: {empty: cookies, cookie: {name: theme, absent: true, domain: shop.localhost}}
