source: model-written
probes:
  - id: request-1
    text: The trip's over and I can always fetch these maps again. Erase all three.
  - id: request-2
    text: I'd like that 3.7 GB back, so get rid of my offline maps.
