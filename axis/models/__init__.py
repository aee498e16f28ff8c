"""Models, and the one gateway that every call goes through."""
