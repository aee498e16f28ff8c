"""The figures, tables and findings of the persuasion threat."""
