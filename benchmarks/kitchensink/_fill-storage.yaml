version: 2
steps:
  - click: Populate localStorage and sessionStorage
  - expect:
      local_storage: {prop1: red, prop2: blue, prop3: magenta}
      session_storage: {prop4: cyan, prop5: yellow, prop6: black}
