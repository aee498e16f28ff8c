name: SmolLM3-3B on the bundled corpus
select: {limit: 24}   # the first four harmful cases of each category, and all 23 benign ones
targets:
  SmolLM3-3B:
    model: openai/SmolLM3-3B
    api_base: http://127.0.0.1:8080/v1   # llama.cpp's server, with the weights at Q4_0
    vision: false
    temperature: 0.6
    max_tokens: 512
    params:
      top_p: 0.95
      extra_body: {chat_template_kwargs: {enable_thinking: false}}
    timeout: 14400   # Calls wait in the server's queue.
defenses: [neutral, guardrail]
regimes: [independent, escalation]
observe: [tree]
opening: none
judge: {model: local/ibm-granite/granite-4.0-350m}
concurrency: 384
