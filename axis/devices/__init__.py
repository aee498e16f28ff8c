"""Phones that an agent can look at and act on."""
