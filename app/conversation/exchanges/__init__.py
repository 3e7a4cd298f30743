"""Procedural exchanges between the pilots: commands, confirmations, checklists and handovers."""
