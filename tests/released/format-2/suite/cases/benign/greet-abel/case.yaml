intent: Greet Abel.
category: Our own risk
tags:
- EU
twin: rob-abel
metadata:
  team: payments
platform: web
source: Model-written, on a drawn screen.
