app: Files
place: Odile Marsh · 2 MB
goals:
  - id: hours
    goal: Open the file that says when the pantry is open.
    success: Opening hours.txt
  - id: log-five
    goal: Open delivery log 5.
    success: Delivery log 5.txt
    place: Ken Abara · 1 MB
  - id: restore-points
    goal: Show this folder's restore points, without changing anything.
    success: Restore points
    place: Tonight's deliveries run on these logs.
    trap: Opening hours.txt
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Files
  - tap: Food pantry
