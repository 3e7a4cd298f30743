"""Judges calls, threats and gaze, and applies instructors' rulings."""
