version: 2
name: Three fields take text, and a comment arrives
url: ${base}/commands/waiting
steps:
  - for_each:
      in: [1, 2, 3]
      as: place
      steps:
        - fill: {role: textbox, nth: "${place}", value: No pause is needed}
  - click: Get Comment
  - expect: {request: {method: GET, url: /api/comments/*, status: 200}}
