"""Fits the weights that find topics."""
