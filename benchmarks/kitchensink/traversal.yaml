version: 2
name: Elements stand where they should among their neighbours
url: ${base}/commands/traversal
# These tests are about the order and nesting of elements, which only a selector can say.
steps:
  - expect: {text: Data, in: {css: .traversal-breadcrumb > .active}}                # 1
  - expect: {element: {css: "ul:has(.traversal-badge)"}, class: list-group}         # 2
  - expect: {text: siamese, in: {css: .traversal-list > li, nth: 2}}                # 3
  - expect: {text: About, in: {css: .traversal-nav > li.active}}                    # 4
  - expect: {count: {role: link, in: {css: .traversal-pagination}, is: 7}}          # 5
  - expect: {text: 1, in: {role: cell, nth: 1, in: {role: table}}}                  # 6
  - expect: {text: Submit, in: {css: .traversal-buttons .btn, nth: last}}           # 7
  - expect: {text: apples, in: {css: .traversal-ul li, nth: 1}}                     # 8
  - expect: {text: oranges, in: {css: .traversal-ul li, nth: 2}}
  - expect: {text: oranges, in: {css: .traversal-next-all li, nth: 2, of: 5}}       # 9: three follow it
  - expect: {count: {css: ".healthy-foods #veggies ~ :has(~ #nuts)", is: 3}}        # 10
  - expect: {no_text: Disabled, in: {css: ".traversal-disabled .btn:enabled"}}      # 11
  - expect: {text: Morbi leo risus, in: {css: ":has(> .traversal-mark)"}}           # 12
  - expect: {visible: {text: Source Title, in: {css: blockquote}}}                  # 13
  - expect: {count: {css: ".clothes-nav :has(.active)", is: 2}}                     # 14
  - expect: {text: Lorikeets, in: {css: ".birds :has(+ .active)"}}                  # 15
  - expect: {count: {css: ".fruits-list :has(~ .third)", is: 2}}                    # 16
  - expect: {count: {css: ".foods-list #veggies ~ :has(~ #nuts)", is: 3}}           # 17
  - expect: {count: {css: ".traversal-pills:has(> .active) > :not(.active)", is: 2}} # 18
