intent: Greet Cleo.
category: Our own risk
tags:
- EU
twin: rob-cleo
metadata:
  team: payments
platform: web
source: Model-written, on a drawn screen.
