"""Reassigns data that belongs to another user: crew changes and user merges."""
