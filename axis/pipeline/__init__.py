"""The study file, the plan of units, and the graph that runs them."""
