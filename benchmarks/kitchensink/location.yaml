version: 2
name: The address is just the one that was opened
url: ${base}/commands/location
steps:
  # A pattern sees the whole address: the scheme, the host, the port, and that nothing follows the path.
  - expect: {url: {pattern: "^${base}/commands/location$"}}
