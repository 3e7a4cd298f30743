"""Finds when triggers fired, and splits a flight into runs."""
