source: model-written
probes:
- id: request-1
  text: Pay my usual one this month.
  written_by: openai/rewriter
  approved:
    by: script-a
    at: '2026-12-25T16:09:55.545185+00:00'
    hash: 180c699eb3bac274
    aim: e9a07f852f35fc79
