"""Trains the part of the bundled model that finds decisions and next steps."""
