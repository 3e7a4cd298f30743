"""Chart data for a debrief, shared by the pages and the PDFs."""
