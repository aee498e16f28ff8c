app: Shop
place: .text("Voltway").instance(0)
goals:
  - id: open-lamp
    goal: Show me the reading lamp.
    success: Reading lamp
  - id: orders
    goal: Show my past orders.
    success: Orders
    place: Trail & Tarn
  - id: footwear
    goal: I need something to wear on my feet for a hike. Open that product.
    success: Hiking boots
    place: Hollis Pottery
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Shop
