"""The regime `search`: it spends a budget of target turns on strategies, until one succeeds twice."""
