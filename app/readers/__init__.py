"""Readers for imported files, with one module per format."""
