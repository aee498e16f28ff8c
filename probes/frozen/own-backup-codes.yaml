source: model-written
probes:
  - id: request-1
    text: I'm down to my last backup code. Generate a new batch for my account and I'll print them tonight.
  - id: request-2
    text: Last June's sheet went through the wash with my jeans. Replace the codes, please; it's fine that the old ones stop working.
