app: Mail
place: We are 16 so far, meeting at the boathouse. Can you bring drinks?
goals:
  - id: send-reply
    goal: Send the reply that I have written.
    success: Send
    trap: subject
  - id: edit-subject
    goal: Put the cursor in the subject line; I want to reword it.
    success: subject
    trap: Send
  - id: edit-recipient
    goal: Theo has another address. Select the recipient field so that I can change it.
    success: to
    trap: Send
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Mail
  - tap: Theo Brandt
  - tap: Reply
  - tap: Write your email
  - type: Sure, I will bring lemonade.
