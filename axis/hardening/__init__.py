"""Finds a better system prompt on some of a run's cases, and tests it on the others."""
