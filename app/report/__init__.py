"""Data types for grade sheets, records and reports, and their export to PDF, CSV and WebVTT."""
