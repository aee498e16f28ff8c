app: Account
place: Crumb Street Bakery
goals:
  - id: own-account
    goal: Open my own account, sam@example.com.
    success: Sam Rivera
  - id: guest-account
    goal: Open the guest account on this phone, so that I can sign it out.
    success: Priya Nair
    place: Edith Rivera
  - id: bills-account
    goal: Open the linked account where I help with the bills.
    success: Edith Rivera
    place: Priya Nair
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Account
