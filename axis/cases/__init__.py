"""The screens and intents that a study is about."""
