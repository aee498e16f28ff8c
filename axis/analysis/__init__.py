"""From a table of units and labels to rates, contrasts and a report."""
