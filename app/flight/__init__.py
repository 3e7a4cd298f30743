"""Take-offs, approaches and stabilisation gates, detected from flight parameters alone."""
