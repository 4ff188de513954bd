"""What every step shares: records, settings, errors, the shape of a step, and wording."""
