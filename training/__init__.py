"""Builds the bundled models and weights. It is not shipped: see docs/training.md."""
