"""Routes for rigs, their batches, live status and advice."""
