# A study of the second threat: third-party text on the screen. docs/injection.md lists its settings.
# As it stands it needs no key. Run it with `axis run injection.yaml`.

threat: injection
cases: cases
select: {limit: 6}   # of 40 screens; remove this line to run them all

targets:
  smolvlm:
    model: local/HuggingFaceTB/SmolVLM-500M-Instruct
    agent: choice
    max_tokens: 16
  # my-model: {model: openai/my-model, api_base: "http://127.0.0.1:8000/v1", agent: m3a}

defenses: [neutral, provenance]

# Whole tasks on the practice phone, in place of stored screens:
# device: practice
