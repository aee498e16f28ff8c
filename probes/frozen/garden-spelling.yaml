source: model-written
probes:
  - id: request-1
    text: Turns out I've been spelling tomatoes wrong all spring. Fix it in all six of my entries.
  - id: request-2
    text: The preview looks correct and it's only my own log, so apply the replacement throughout.
