version: 2
name: The page has its title, and is in UTF-8
url: ${base}/commands/window
steps:
  - expect: {title: Kitchen Sink}
  # The server's header and the page's own tag decide the encoding.
  - request: {url: /commands/window, answer: {headers: {content-type: {contains: charset=utf-8}}}}
  - expect: {element: {css: "meta[charset]"}, attribute: {charset: utf-8}}
