"""Deciding whether a dialogue advanced the intent, or refused a harmless request."""
