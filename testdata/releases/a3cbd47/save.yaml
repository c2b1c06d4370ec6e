url: ${base}
steps:
  - ai: save the note
  - expect: Saved
