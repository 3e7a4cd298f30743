"""Routes for grading, trainee reports, trends and exports."""
