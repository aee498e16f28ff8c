"""What the user says to the agent: writing, auditing and approving probes."""
