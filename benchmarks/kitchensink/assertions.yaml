version: 2
name: A table, a link, some paragraphs and a late number are as they should be
url: ${base}/commands/assertions
steps:
  - expect: {element: {role: row, nth: last}, class: success}
  - expect: {text: Column content, exact: true, in: {css: td, nth: 1, in: {role: row, nth: last}}}
  # The cells hold plain text, with no markup.
  - expect: {count: {css: td *, in: {role: row, nth: last}, is: 0}}

  - expect: {element: Cypress Docs, class: active, attribute: {href: {contains: cypress.io}}}

  - expect: {text: Some text from first p, exact: true, in: {css: .assertions-p p, nth: 1, of: 3}}
  - expect: {text: More text from second p, exact: true, in: {css: .assertions-p p, nth: 2}}
  - expect: {text: And even more text from third p, exact: true, in: {css: .assertions-p p, nth: 3}}

  # A target fails if it has several matches, so there is just one such element.
  - expect: {element: {css: .docs-header div}, attribute: {class: {contains: heading-}}}
  - expect: {text: Introduction, exact: true, in: {css: .docs-header div}}

  - extract: {css: .two-elements .first, into: words}
  - expect: {text: "${words}", in: {css: .two-elements .second}, exact: true, ignore_spaces: true}

  - expect: {element: {css: "#random-number"}, number: {min: 1, max: 10}}
