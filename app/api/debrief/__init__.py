"""Routes for a debrief, its page, annotations and alignment."""
