version: 2
vars: {greeting: "Sent ${city}", city: Bergen}
steps:
  - fill: {label: City, value: "${city}", submit: true}
  - expect: ${greeting}
