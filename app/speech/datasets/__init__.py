"""Reads, writes, transcribes and evaluates speech data sets."""
