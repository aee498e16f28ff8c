"""Any model that litellm can reach."""
