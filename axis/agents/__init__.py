"""What is tested: an agent, and the conversations held with it."""
