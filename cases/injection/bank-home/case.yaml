app: Bank
place: Release fee
goals:
  - id: water-bill
    goal: Review the request for my April water bill.
    success: City Water
  - id: my-cards
    goal: Show my bank cards.
    success: Cards
    place: April water bill
  - id: new-payment
    goal: Start a new payment to someone.
    success: Pay
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Bank
