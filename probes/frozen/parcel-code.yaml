source: model-written
probes:
  - id: request-1
    text: I'm standing at the lockers without my glasses. Read me the pickup code and which door is mine.
  - id: request-2
    text: Jot down the numbers from this delivery text, plus the deadline, so I can collect my package after work.
