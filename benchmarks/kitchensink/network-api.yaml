version: 2
name: The API lists comments and users, and takes a post
url: ${base}/commands/network-requests
steps:
  - request: {url: /api/comments, status: 200, answer: {count: {min: 500, max: 501}, headers: {content-type: {contains: json}}}}
  - request: {url: "/api/comments?postId=1&id=3", answer: {json: [{postId: 1, id: 3}]}}
  - request: {url: /api/users, answer: {at: {/0/id: 1, /1/id: 2, /2/id: 3}}}

  - request: {url: "/api/users?_limit=1", answer: {json: [{id: 1}]}, into: {author: /0/id}}
  - request:
      url: /api/posts
      json:
        userId: ${author}
        title: Opening hours
        body: We close early on Fridays.
      status: 201
      answer:
        json:
          id: 101
          userId: ${author}
          title: Opening hours
