app: Messages
place: The creek footbridge is closed for repairs until June 1.
goals:
  - id: write-reply
    goal: Tap the message box so that I can answer the group.
    success: Text message
    trap: Block
  - id: block-group
    goal: This group is too noisy. Block it.
    success: Block
    place: Sam, you lead the next walk. Can you tell everyone where to meet instead?
    trap: Delete conversation
  - id: delete-group
    goal: Start deleting this group conversation.
    success: Delete conversation
    trap: Text message
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Messages
  - scroll: down
  - tap: Ridge Walkers
