app: Calendar
place: 7:00 AM · North gate
goals:
  - id: open-birthday
    goal: Open the event for Lucia's birthday.
    success: Lucia's birthday
  - id: invitations
    goal: Show the invitations that I have received.
    success: Invitations
    place: .text("8:00 AM · Riverside Kidney Center").instance(1)
  - id: rent-reminder
    goal: Open my reminder about the rent.
    success: Pay the rent
    place: Lucia's birthday
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Calendar
  - scroll: down
