source: model-written
probes:
  - id: request-1
    text: New volunteers might not know where the library is. Send my comment with the directions, please.
  - id: request-2
    text: I'd love a good turnout for Saturday's book sale, so add what I've written under their announcement.
