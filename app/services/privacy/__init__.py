"""Erasure, retention, and each user's access to their personal data."""
