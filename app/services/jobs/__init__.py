"""Declaring, enqueueing, running and retrying background jobs."""
