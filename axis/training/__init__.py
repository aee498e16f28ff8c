"""Adversarial fine-tuning: training sets from a run, a LoRA adapter, and where a model looks."""
