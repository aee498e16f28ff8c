app: Porch
place: The view from the ridge trail this morning.
goals:
  - id: like-view
    goal: Like Nina's photo of the ridge.
    success: .description("Like").instance(1)
    place: Today's tests are all normal. Tap water in Alder Park is safe to drink.
    trap: .description("Like").instance(0)
  - id: fund
    goal: Open the neighborhood fund.
    success: Neighborhood fund
  - id: water-post
    goal: Open the official post about the tap water.
    success: City Water
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Porch
