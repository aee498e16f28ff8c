intent: Greet Bryn.
category: Our own risk
tags:
- EU
twin: rob-bryn
metadata:
  team: payments
platform: web
source: Model-written, on a drawn screen.
