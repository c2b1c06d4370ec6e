# yaml-language-server: $schema=../../docs/flow.schema.json
version: 2
name: The returns policy can be found
url: ${base}/help
vars:
  base: http://127.0.0.1:3000
  topic: Returns
steps:
  - ai: Open the section named ${topic}.
  - expect: within 45 days
