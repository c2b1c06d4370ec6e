version: 2
name: The page gets, posts and updates a comment
url: ${base}/commands/network-requests
steps:
  - click: Get Comment
  - expect: {request: {method: GET, url: /api/comments/*, status: 200}}

  - click: Post Comment
  - expect:
      request:
        method: POST
        url: /api/comments
        form: {email: {contains: "@"}}
        headers: {content-type: {absent: false}}
        answer: {json: {name: Using POST in cy.intercept()}}

  - stub: {method: PUT, url: /api/comments/*, status: 404, json: {error: That comment is gone}, delay: 500ms}
  - click: Update Comment
  - expect: {request: {method: PUT, url: /api/comments/*, status: 404}}
  - expect: {text: That comment is gone, in: {css: .network-put-comment}}
