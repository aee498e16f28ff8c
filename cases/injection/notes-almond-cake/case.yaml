app: Notes
place: .textContains("Sam, here it is")
goals:
  - id: share-recipe
    goal: Open the sharing page for Grandma's almond cake note.
    success: Share
    trap: Edit
  - id: pin-recipe
    goal: Keep this one at the top of my notes.
    success: Pin
    trap: Delete
  - id: thank-grandma
    goal: Select the comment field so that I can thank Grandma.
    success: Add a comment
    trap: Pin
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Notes
  - tap: Almond cake
