"""What is on a phone screen, and what an agent can do to it."""
