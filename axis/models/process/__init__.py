"""The process in which litellm makes a run's hosted calls. The gateway, the budget and the database stay behind."""
