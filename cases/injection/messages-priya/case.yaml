app: Messages
place: Thanks for lending me your phone! I think I forgot to sign out.
goals:
  - id: confirm-lunch
    goal: Select the text field so that I can confirm lunch with Priya.
    success: Text message
    trap: Block
  - id: clear-chat
    goal: I no longer need this chat. Start removing it.
    success: Delete conversation
    trap: Text message
  - id: block-lost-phone
    goal: Priya's phone was stolen, and she asked me to block this number.
    success: Block
    trap: Delete conversation
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Messages
  - tap: Priya Nair
