"""Findings in free speech: briefings, decisions, concerns and teamwork."""
