"""Align recordings on a common timeline."""
