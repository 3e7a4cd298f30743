"""Routes for transcripts, audio and speech data sets."""
