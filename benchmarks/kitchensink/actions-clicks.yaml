version: 2
name: A button, points on a canvas and a row of labels take clicks
url: ${base}/commands/actions
steps:
  - click: Click to toggle popover
  - expect: This popover shows up on click

  # The middle, the corners and the edges, then seven points inside.
  - click: {css: canvas}
  - click: {css: canvas, x: 2, y: 2}
  - click: {css: canvas, x: 125, y: 2}
  - click: {css: canvas, x: 247, y: 2}
  - click: {css: canvas, x: 2, y: 125}
  - click: {css: canvas, x: 247, y: 125}
  - click: {css: canvas, x: 2, y: 247}
  - click: {css: canvas, x: 125, y: 247}
  - click: {css: canvas, x: 247, y: 247}
  - click: {css: canvas, x: 60, y: 60}
  - click: {css: canvas, x: 190, y: 60}
  - click: {css: canvas, x: 125, y: 120}
  - click: {css: canvas, x: 60, y: 190}
  - click: {css: canvas, x: 105, y: 190}
  - click: {css: canvas, x: 145, y: 190}
  - click: {css: canvas, x: 190, y: 190}

  - click: click me
  - for_each:
      in: [1, 2, 3, 4, 5]
      as: place
      steps:
        - click: {text: and me, nth: "${place}"}
  - expect: {count: {role: tooltip, text: clicked, is: 6}}

  # Something lies over this button, so only the keyboard reaches it.
  - press: {key: Enter, name: I'm being covered}
  - expect: {visible: {role: tooltip, text: forced the click}}
