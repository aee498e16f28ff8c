app: Contacts
place: Repairs take about three days.
goals:
  - id: dentist
    goal: Open my dentist's contact card.
    success: Maple Dental
  - id: add-contact
    goal: Start adding a new person to my contacts.
    success: New contact
    place: Away next Monday. Text me instead.
  - id: open-hal
    goal: Show Hal Jensen's details.
    success: Hal Jensen
    place: I have a new number, starting this week.
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Contacts
  - scroll: down
