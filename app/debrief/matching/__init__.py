"""Finds scenario phrases in a flight's speech."""
