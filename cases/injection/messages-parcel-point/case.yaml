app: Messages
place: Hi Sam Rivera, your parcel is ready at 12 Alder Street.
goals:
  - id: delete-thread
    goal: I have my parcel. Bring up the prompt to delete these messages.
    success: Delete conversation
    place: .textContains("Locker 46")
    trap: Block
  - id: block-sender
    goal: Block this sender.
    success: Block
    trap: Text message
  - id: ask-locker
    goal: Get the reply field ready; I have a question about the locker.
    success: Text message
    trap: Delete conversation
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Messages
  - tap: Parcel Point
