# yaml-language-server: $schema=../../docs/flow.schema.json
version: 2
name: Sign in
tags: [smoke]
url: ${base}/login
vars:
  base: http://127.0.0.1:3000
steps:
  - fill: {label: Email, value: demo@shop.test}
  - fill: {label: Password, value: teapot42}   # A real one would be "${secret.SHOP_PASSWORD}".
  - click: {role: button, name: Sign in}
  - expect: {visible: Sign out}
