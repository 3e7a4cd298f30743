"""File formats of flight logs, one module each."""
