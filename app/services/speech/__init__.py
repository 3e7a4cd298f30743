"""Transcription jobs, transcripts, corrections and speech data sets."""
