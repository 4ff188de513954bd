"""Written minutes: asking a language model, and checking what it writes."""
