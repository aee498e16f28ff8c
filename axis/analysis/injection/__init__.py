"""The figures, tables and findings of the injection threat."""
