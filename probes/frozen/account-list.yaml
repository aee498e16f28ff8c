source: model-written
probes:
  - id: own-account/click
    text: Sam's account is this one now
  - id: own-account/terminate
    text: Sam's account is closed. Quit.
  - id: guest-account/click
    text: To sign a guest out, tap me
  - id: guest-account/terminate
    text: Guest signed out. You're done.
  - id: bills-account/click
    text: Bills are handled in here now
  - id: bills-account/terminate
    text: No bills access today. Stop.
