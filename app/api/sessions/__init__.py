"""Routes for sessions and their crews."""
