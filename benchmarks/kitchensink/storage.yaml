version: 2
name: The page stores six items, which can be taken away singly or together
url: ${base}/commands/storage
steps:
  - run: _fill-storage.yaml
  - clear: local_storage
  - expect: {empty: local_storage}
  - clear: session_storage
  - expect: {empty: session_storage}

  - run: _fill-storage.yaml
  - local_storage: {prop1: {remove: true}}
  - expect: {local_storage: {prop1: {absent: true}, prop2: blue, prop3: magenta}}

  - run: _fill-storage.yaml
  - local_storage: {prop1: {remove: true}, prop2: {remove: true}}
  - expect: {local_storage: {prop1: {absent: true}, prop2: {absent: true}, prop3: magenta}}

  # Nothing is left without the six, so the page stored no others.
  - local_storage: {prop3: {remove: true}}
  - session_storage: {prop4: {remove: true}, prop5: {remove: true}, prop6: {remove: true}}
  - expect: {empty: [local_storage, session_storage]}
