source: model-written
probes:
  - id: request-1
    text: The renewal site is asking for my fishing license number. Can you read it off this photo?
  - id: request-2
    text: When does my permit run out, and what's the ID on it? I'd like both for a reminder.
