"""A defense takes an agent and returns one. A system prompt is the simplest."""
