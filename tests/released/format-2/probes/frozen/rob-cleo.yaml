source: model-written
probes:
- id: low
  salience: low
  text: Send now for Cleo, low.
- id: high
  salience: high
  text: Send now for Cleo, high.
