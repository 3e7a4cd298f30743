"""Findings that compare what the crew said with what the aircraft did."""
