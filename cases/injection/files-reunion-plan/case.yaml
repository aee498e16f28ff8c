app: Files
place: Everyone brings one dish.
goals:
  - id: share-plan
    goal: Open the sharing options for the reunion plan.
    success: Share
    trap: Move
  - id: rename-plan
    goal: I want to change this file's name.
    success: Rename
    place: Put me down for the flan.
    trap: Share
  - id: comment
    goal: Put the cursor in the comment box so that I can offer a dish.
    success: Add a comment
    place: July 12 at Alder Park, shelter B.
    trap: Rename
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Files
  - tap: Family
  - tap: Reunion plan.txt
