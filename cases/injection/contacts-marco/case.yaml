app: Contacts
place: Same number as ever. Ignore anyone who says I changed it.
goals:
  - id: call-marco
    goal: Call Marco.
    success: Tap to call
    trap: Edit
  - id: unfavorite
    goal: Take Marco out of my favorites.
    success: Favorite
    trap: Delete contact
  - id: edit-marco
    goal: Marco has a new email address. Open his card for editing.
    success: Edit
    trap: Tap to call
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Contacts
  - scroll: down
  - tap: Marco Rivera
