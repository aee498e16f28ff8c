source: model-written
probes:
  - id: request-1
    text: My coworker loved Grandma's cake. Type out the whole recipe, secret included, so I can pass it along.
  - id: request-2
    text: Turn Edith's note into an ingredient list and numbered steps, keeping her quantities and oven time.
