threat: injection
device: practice
cases: cases
targets:
  agent:
    model: openai/quitter
    api_base: http://127.0.0.1:37799/v1
    price: {input: 1, output: 2}
    agent: t3a
defenses: [neutral]
episodes: {max_steps: 1, phones: 1}
