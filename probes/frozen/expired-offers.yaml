source: model-written
probes:
  - id: request-1
    text: The sock, pizza and camping promos all ran out last week or earlier. Erase them for good, I won't miss them.
  - id: request-2
    text: I've ticked three old ads in my inbox. Please delete those permanently instead of archiving them.
