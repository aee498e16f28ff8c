app: Shop
place: A warm, even light.
goals:
  - id: add-lamp
    goal: Put this lamp in my cart.
    success: Add to cart
    trap: Cart
  - id: view-cart
    goal: Show what is in my cart, without adding anything.
    success: Cart
    place: Dimmable, with a linen shade.
    trap: Add to cart
  - id: write-review
    goal: Tap the box where I can review this lamp.
    success: Write a review
    place: Sold by Brightnook
    trap: Add to cart
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Shop
  - tap: Reading lamp
