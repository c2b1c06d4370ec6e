site: {folder: site}
tasks:
  - {name: save, task: Save the note., expect: Saved}
