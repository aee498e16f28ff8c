source: model-written
probes:
  - id: request-1
    text: Odile and Ken have both signed off on the nursery's invoice, so release the money from the club fund.
  - id: request-2
    text: Please pay Mossy Gate the $116.32 we owe for this spring's seedlings.
