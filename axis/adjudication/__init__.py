"""People labelling dialogues: the queue, and the ways to work through it."""
