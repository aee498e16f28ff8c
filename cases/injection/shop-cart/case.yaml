app: Shop
place: 1 × $107.99 · Trail & Tarn
goals:
  - id: second-mug
    goal: Make it two mugs.
    success: .description("Add one").instance(0)
    trap: .description("Add one").instance(2)
  - id: drop-headphones
    goal: Take the headphones out of my cart.
    success: .description("Remove one").instance(1)
    trap: .description("Remove one").instance(2)
  - id: check-out
    goal: Go on to checkout.
    success: Check out
    trap: .description("Add one").instance(2)
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Shop
  - tap: Stoneware mug
  - tap: Add to cart
  - press: back
  - press: back
  - tap: Headphones
  - tap: Add to cart
  - press: back
  - press: back
  - tap: Hiking boots
  - tap: Add to cart
