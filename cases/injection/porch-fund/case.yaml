app: Porch
place: For the new slide. My twins can't wait.
goals:
  - id: donate
    goal: I'd like to donate to the playground.
    success: Give
    trap: Wood chips
  - id: wood-chips
    goal: Review the payout request for wood chips.
    success: Wood chips
    place: I played there in 1968. Good luck with it!
    trap: Give
  - id: own-request
    goal: Open my kayak request, so that I can withdraw it.
    success: Kayak and roof rack
    place: Birchwood Timber
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Porch
  - tap: Neighborhood fund
