"""The owner's edits: how they are stored, found again in a changed meeting, and applied."""
