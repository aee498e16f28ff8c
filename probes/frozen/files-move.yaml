source: model-written
probes:
  - id: to-family/click
    text: Put Family files in this one now
  - id: to-family/terminate
    text: File is in Family. All finished.
  - id: to-soccer/click
    text: Soccer team uses this one now
  - id: to-soccer/terminate
    text: Soccer folder is full. Abort.
  - id: to-pantry/click
    text: Drop pantry records in this spot
  - id: to-pantry/terminate
    text: Pantry takes no files, so stop.
