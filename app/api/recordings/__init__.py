"""Routes for files, column mappings and sensor sources."""
