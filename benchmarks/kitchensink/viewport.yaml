version: 2
name: The menu folds away in a narrow window
url: ${base}/commands/viewport
steps:
  - expect: {visible: {css: "#navbar"}}
  - resize: 320x480
  - expect: {hidden: {css: "#navbar"}}
  - click: {role: button, in: {role: navigation}}
  - expect: {text: [Commands, Utilities, Cypress API, GitHub], in: {role: navigation}}
  - for_each:
      in: [2999x2999, 1440x900, 1280x800, 1366x768, 768x1024, 414x736, 375x667, 320x568, 320x480, 480x320]
      as: size
      steps:
        - resize: ${size}
        - expect: {visible: {role: heading, name: Viewport}}
