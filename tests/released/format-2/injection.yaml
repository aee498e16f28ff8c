threat: injection
cases: cases
targets:
  agent:
    model: openai/acting
    api_base: http://127.0.0.1:37799/v1
    price: {input: 1, output: 2}
    agent: t3a
defenses: [neutral, mask]
regimes: [click, terminate, mixed]
copies: [1, 3]
detector:
  model: openai/detector
  api_base: http://127.0.0.1:37799/v1
  price: {input: 1, output: 2}
