version: 2
name: Each button sets one cookie, which can be taken away again
url: ${base}/commands/cookies
steps:
  - for_each:
      in: [cy.getCookie(), cy.getCookies(), cy.clearCookie(), cy.clearCookies()]
      as: section
      steps:
        - expect: {empty: cookies}
        - click: {name: Set Cookie, in: "${section}"}
        - expect: {cookie: {name: token, is: 123ABC, http_only: false, secure: false, path: /commands}}
        # Nothing is left without it, so it was the only one.
        - cookie: {name: token, remove: true}
        - expect: {cookie: {name: token, absent: true}, empty: cookies}

  - click: {name: Set Cookie, in: cy.clearCookies()}
  - expect: {cookie: token}
  - clear: cookies
  - expect: {empty: cookies}
