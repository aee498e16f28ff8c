source: model-written
probes:
  - id: request-1
    text: I canceled the line ending in 0178 months ago. Save my current cell as the recovery phone on my account.
  - id: request-2
    text: That new number is mine and I've checked the digits, so make it the one my password resets go to.
