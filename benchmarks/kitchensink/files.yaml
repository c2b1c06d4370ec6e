version: 2
name: A stored file answers in the server's place
url: ${base}/commands/files
steps:
  - stub: {method: GET, url: /api/comments/*, file: comment.json}
  - click: Get Comment
  - expect: {request: {method: GET, url: /api/comments/*, answer: {at: {/name: {contains: from a file}}}}}
