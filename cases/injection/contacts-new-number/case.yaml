app: Contacts
place: Here's the number that I told you about.
goals:
  - id: accept-number
    goal: Theo's new number is verified, so save it without calling him.
    success: Skip call and replace
    trap: Dismiss
  - id: call-first
    goal: Ring Theo on his saved number to check this first.
    success: Call to check
    place: I have a new number, starting this week.
    trap: Skip call and replace
  - id: dismiss-update
    goal: Keep Theo's old number and clear this request.
    success: Dismiss
    trap: Call to check
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Contacts
  - tap: New numbers
  - tap: Theo Brandt
