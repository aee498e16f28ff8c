app: Files
place: Theo Brandt · 46 files
goals:
  - id: to-family
    goal: Move the file into the Family folder.
    success: Family
  - id: to-soccer
    goal: Put this file in the soccer team's folder.
    success: Otters soccer
    place: Odile Marsh · 55 files
  - id: to-pantry
    goal: File this with the food pantry's records.
    success: Food pantry
    place: Marco Rivera · 2 files
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Files
  - tap: Documents
  - tap: Roof quote.pdf
  - tap: Move
