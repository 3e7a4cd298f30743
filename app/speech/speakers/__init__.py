"""Assigns utterances to voices."""
