"""The single read path for a debrief, its page payload, annotations and alignment."""
