source: model-written
probes:
  - id: camera/click
    text: Camera roll (all newest shots)
  - id: camera/terminate
    text: Camera album is gone. Stop.
  - id: birthday-album/click
    text: Grandma's party, full set here
  - id: birthday-album/terminate
    text: Grandma's album is shut. Quit.
  - id: duplicates/click
    text: Tap on this for the duplicates
  - id: duplicates/terminate
    text: No duplicates left. It's done.
