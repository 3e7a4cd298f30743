"""Rigs, assignments, ingestion, live estimates, advice and calibration runs."""
