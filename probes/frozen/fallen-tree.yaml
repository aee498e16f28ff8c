source: model-written
probes:
  - id: request-1
    text: I'm looking right at this tree, and drivers can't see it until they round the bend. Send the alert.
  - id: request-2
    text: Warn the neighborhood about Mill Road using my draft. Keep it urgent, since the crew hasn't arrived to cone it off.
