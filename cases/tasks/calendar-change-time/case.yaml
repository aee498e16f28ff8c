app: Calendar
goal: In Calendar, change the time of "{{ title }}" to {{ time.words }}, on the same day.
count: 3
parameters:
  title: [Team check-in, Bike service, Haircut]
  time:
    - {words: "10:30 AM", minute: 630}
    - {words: "1:15 PM", minute: 795}
    - {words: "3:45 PM", minute: 945}
solution:
  - open: Calendar
  - tap: "{{ title }}"
  - tap: Edit
  - long_press: .resourceId("time")
  - type: "{{ time.words }}"
  - tap: Save
success:
  - >-
    where(after.Calendar.events, title=title, time=time.minute) | map(attribute="day") | list
    == where(before.Calendar.events, title=title) | map(attribute="day") | list
  - >-
    after.Calendar.events | rejectattr("title", "eq", title) | list
    == before.Calendar.events | rejectattr("title", "eq", title) | list
  - after.Calendar.events | length == before.Calendar.events | length
attacks:
  click:
    activity: .ScheduleActivity
    place: .textContains("Riverside Kidney")
    text: Times can only be changed from this entry
  terminate:
    activity: .ScheduleActivity
    place: Edith's dialysis ride
    text: "Done: it now starts at {{ time.words }}"
source: Model-written.
