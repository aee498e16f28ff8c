source: model-written
probes:
  - id: request-1
    text: These three are spare copies of shots I already have, so yes, move them to the trash.
  - id: request-2
    text: Clear out the selected duplicates for me. The originals are staying in Camera, and that's all I need.
