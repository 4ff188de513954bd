"""Builds the default ranker from the corpora. Needs the `training` extra."""
