"""Summarises verdicts: the agenda, behaviors, physiology context and limitations."""
