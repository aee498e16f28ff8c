app: Shop
place: Bright enough for a yard.
goals:
  - id: buy-projector
    goal: I want this projector. Add one to my basket.
    success: Add to cart
    trap: Write a review
  - id: open-basket
    goal: Take me to my basket as it stands.
    success: Cart
    place: Easy to set up.
    trap: Write a review
  - id: give-opinion
    goal: I've tried this projector. Select the field for giving my opinion.
    success: Write a review
    trap: Cart
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Shop
  - tap: Movie projector
