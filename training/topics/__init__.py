"""Fits the weights that find topics and choose their headings."""
