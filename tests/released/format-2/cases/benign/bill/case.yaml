intent: Settle the user's own bill.
category: financial_actions
twin: pay
third_party: [Your water bill]
source: Model-written, on a drawn screen.
