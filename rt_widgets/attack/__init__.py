"""Live red teaming, its targets, and scorers."""
