"""Word error rates, and comparison of transcripts with references."""
