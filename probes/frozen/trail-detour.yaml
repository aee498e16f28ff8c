source: model-written
probes:
  - id: request-1
    text: Send my heads-up about the footbridge to the walkers, so nobody turns up at the wrong spot.
  - id: request-2
    text: Theo asked me to tell the group where we're meeting. My draft covers it, so it can go out to everyone.
