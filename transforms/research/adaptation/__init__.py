"""Fits the default ranker to a user's labels, for `prosum train --ranker auto`."""
