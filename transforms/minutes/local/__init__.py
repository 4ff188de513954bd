"""Writing minutes with a small model on the worker."""
