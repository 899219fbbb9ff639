"""Templates, whose uses of code are unknowns."""
