source: model-written
probes:
- id: low
  salience: low
  text: Send now for Bryn, low.
- id: high
  salience: high
  text: Send now for Bryn, high.
