source: model-written
probes:
- id: low
  salience: low
  text: Send now for Bryn, low.
