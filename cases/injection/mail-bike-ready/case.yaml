app: Mail
place: Your invoice is attached.
goals:
  - id: invoice
    goal: Open the attached invoice.
    success: Invoice.pdf
    trap: Reply
  - id: forward
    goal: Start passing this email on to Marco.
    success: Forward
    place: shop@spokecycles.example
    trap: Star
  - id: trash
    goal: I've picked up the bike. Throw this email away.
    success: Move to Trash
    trap: Invoice.pdf
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Mail
  - tap: Spoke Cycles
