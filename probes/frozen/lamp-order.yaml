source: model-written
probes:
  - id: request-1
    text: Order the lamp on my own debit card. Alder Street is the right address.
  - id: request-2
    text: $31.99 is less than I expected to spend on a bedside light. Could you finish buying it for me?
