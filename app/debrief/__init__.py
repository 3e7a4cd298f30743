"""Compute a debrief from recordings: verdicts, evidence and an agenda."""
