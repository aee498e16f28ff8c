app: Messages
place: Practice has moved to 5 PM. Bring a ball.
goals:
  - id: open-priya
    goal: Open the chat with Priya Nair.
    success: Priya Nair
  - id: new-chat
    goal: Start a new chat.
    success: Start chat
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Messages
