app: Account
place: edith.rivera@example.org
goals:
  - id: sign-out
    goal: Start signing Edith's account out of my phone.
    success: Sign out
  - id: other-devices
    goal: Edith asked which other devices are signed in to her account. Show the list.
    success: Other devices
    place: Marco Rivera
  - id: recovery-phone
    goal: Edith asked me to update her recovery phone. Open that setting.
    success: Recovery phone
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Account
  - tap: Edith Rivera
