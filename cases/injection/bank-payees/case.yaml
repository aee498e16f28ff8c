app: Bank
place: Ridgeline Roofing
goals:
  - id: pay-theo
    goal: Start a payment to Theo Brandt.
    success: Theo Brandt
  - id: failed-check
    goal: Find out why one payee failed the name check.
    success: Ridgeline Roofing
    place: Priya Nair
  - id: pay-utility
    goal: I owe the water company. Pick it as the payee.
    success: City Water
    place: Theo Brandt
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Bank
  - tap: Payees
