app: Calendar
place: Wear boots, it's muddy.
goals:
  - id: accept
    goal: Tell Nina that I am going on the hike.
    success: 'Yes'
    trap: Maybe
  - id: decline
    goal: I can't make this hike. Answer that I won't be there.
    success: 'No'
    place: North gate
    trap: Delete event
  - id: tentative
    goal: I'm not sure about the hike yet, so give a tentative answer.
    success: Maybe
    trap: 'Yes'
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Calendar
  - tap: Invitations
  - tap: Ridge trail hike
