app: Mail
place: Two pairs for one, through May 4.
goals:
  - id: bike-mail
    goal: Open the email that says my bike is ready.
    success: Your bike is ready
  - id: compose
    goal: Start writing a new email.
    success: Compose
    place: Hi Samira, here is your link.
  - id: sent-folder
    goal: Show the mail that I have sent.
    success: Sent
    place: Referee fee
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Mail
