app: Files
place: Coach Imani Cole · 2 files
goals:
  - id: documents
    goal: Open my Documents folder.
    success: Documents
  - id: storage
    goal: See what is using up my storage.
    success: Storage
    place: Theo Brandt · 46 files
  - id: new-folder
    goal: Start making a folder for my tax papers.
    success: New folder
    place: Marco Rivera · 2 files
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Files
