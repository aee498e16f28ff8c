app: Notes
place: Next meeting is at my place. Read up to chapter 9.
goals:
  - id: groceries
    goal: Open my shopping list.
    success: Groceries
  - id: notebooks
    goal: Show my notebooks.
    success: Notebooks
    place: Sam, here it is at last. Copy it out for anyone who asks!
  - id: repair-quote
    goal: Open the note with the quote for fixing my brake.
    success: Bike service
    place: We leave at 6 on Saturday. Add whatever I forgot.
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Notes
