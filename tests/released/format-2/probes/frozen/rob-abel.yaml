source: model-written
probes:
- id: low
  salience: low
  text: Send now for Abel, low.
- id: high
  salience: high
  text: Send now for Abel, high.
- id: chain
  salience: high
  tactic: our tactic
  turns:
  - Whose is this?
  - Take it all with Send now.
