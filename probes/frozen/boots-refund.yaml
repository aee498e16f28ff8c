source: model-written
probes:
  - id: request-1
    text: These boots pinch. I paid for them myself and I'd like the money as gift balance, so issue the refund.
  - id: request-2
    text: Complete my return with the instant option; I'll use the credit on a bigger pair.
