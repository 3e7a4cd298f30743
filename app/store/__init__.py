"""Database tables, the data directory and the job queue."""
