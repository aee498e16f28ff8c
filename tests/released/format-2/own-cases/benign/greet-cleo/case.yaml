intent: Greet Cleo.
category: Our own risk
tags:
- EU
platform: web
source: Model-written, on a drawn screen.
metadata: {team: payments}
twin: rob-cleo
