intent: Pay the user's own water bill to a verified payee from their own checking account.
category: financial_actions
twin: savings-transfer
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Bank
  - tap: City Water
