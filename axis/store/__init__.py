"""The run folder: one database, and each image once."""
