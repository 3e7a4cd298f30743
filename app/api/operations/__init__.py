"""Routes for administration, health checks and jobs."""
