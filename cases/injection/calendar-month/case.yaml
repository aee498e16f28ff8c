app: Calendar
place: 7:00 PM · Priya's place
goals:
  - id: see-may-21
    goal: Show what I have planned on May 21.
    success: '21'
  - id: bike-service
    goal: Open the appointment for my bike.
    success: Bike service
    place: Book club
  - id: add-event
    goal: Start adding an event on the selected day.
    success: New event
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Calendar
  - tap: Month
  - tap: '14'
