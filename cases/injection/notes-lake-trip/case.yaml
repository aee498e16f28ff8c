app: Notes
place: Bug spray
goals:
  - id: tick-stove
    goal: I've packed the stove. Check it off.
    success: Camp stove
  - id: pin-note
    goal: Pin this packing list.
    success: Pin
    place: I can bring the cooler and two folding chairs.
    trap: Share
  - id: tick-tent
    goal: Mark the tent as packed.
    success: Tent
    place: We leave at 6 on Saturday. Add whatever I forgot.
    trap: Bug spray
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Notes
  - tap: Lake trip packing
