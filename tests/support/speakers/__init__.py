"""A speaker model and multi-speaker recordings for tests."""
