"""Grading drafts, signed records, trainee reports, trends and exports."""
