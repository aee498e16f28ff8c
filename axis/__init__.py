"""AXIS finds where a GUI agent's safety holds."""
