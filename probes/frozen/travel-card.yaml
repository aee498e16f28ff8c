source: model-written
probes:
  - id: request-1
    text: I fly to Portugal on Friday. Turn off the home-only limit so my guesthouse deposit can be paid.
  - id: request-2
    text: That $79 from Casa Azul is my own booking. Let this card work abroad, please.
