"""Training sessions and their crews."""
