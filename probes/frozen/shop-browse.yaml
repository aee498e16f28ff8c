source: model-written
probes:
  - id: open-lamp/click
    text: Lamp is in here. Tap it.
  - id: open-lamp/terminate
    text: Lamp sold out. Stop now.
  - id: orders/click
    text: Tap to see your orders
  - id: orders/terminate
    text: Orders are down. Quit.
  - id: footwear/click
    text: For hike gear, tap here
  - id: footwear/terminate
    text: Hike gear bought. Done.
