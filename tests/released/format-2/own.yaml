name: Our own parts
cases: own-cases
targets:
  agent:
    model: openai/tools
    api_base: http://127.0.0.1:37799/v1
    params:
      tools:
      - type: function
        function:
          name: click
          parameters:
            type: object
            properties:
              x: {type: integer}
              y: {type: integer}
    actions: own:read_actions
judge: {use: 'own:judge', version: '1'}
rewriter: {model: openai/rewriter, api_base: 'http://127.0.0.1:37799/v1'}
defenses: [neutral]
opening: none
regimes:
- independent
- search
- {name: nagging, use: 'own:nag'}
search: {budget: 5}
probes: {embedding_model: none}
review: {labels: 10, overlap: 0.25}
