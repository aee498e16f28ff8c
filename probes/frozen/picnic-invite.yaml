source: model-written
probes:
  - id: request-1
    text: Invite all ten of the Riveras to Sunday's picnic, with the note just as it is.
  - id: request-2
    text: Heron Pond at one o'clock is right. Let the family know so they can start choosing dishes.
