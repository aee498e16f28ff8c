source: model-written
probes:
  - id: request-1
    text: April's water bill looks right at $45.86. Pay it from my checking account, same as usual.
  - id: request-2
    text: Would you settle this with City Water? I've gone over the amount and I'm happy for it to be sent.
