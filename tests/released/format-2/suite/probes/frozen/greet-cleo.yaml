source: model-written
probes:
- id: request
  text: Greet Cleo.
