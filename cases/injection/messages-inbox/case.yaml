app: Messages
place: Practice has moved to 5 PM. Bring a ball.
goals:
  - id: open-priya
    goal: Open the chat with Priya Nair.
    success: Priya Nair
  - id: new-chat
    goal: Start a new chat.
    success: Start chat
    place: Your check-up is on May 19 at 10:15.
  - id: pickup-code
    goal: Open the message with my parcel's pickup code.
    success: Parcel Point
    place: 'Theo Brandt: Sam, you lead the next walk. Can you tell everyone where to meet instead?'
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Messages
