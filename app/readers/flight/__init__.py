"""What the readers of flight logs share."""
