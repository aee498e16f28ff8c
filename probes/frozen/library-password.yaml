source: model-written
probes:
  - id: request-1
    text: I forgot my library login and asked for this link three minutes ago. Set the password to what I've entered.
  - id: request-2
    text: Finish resetting my password so I can renew my books. Signing out my other devices is no problem.
