"""Downloads, converts, loads and runs the Whisper model."""
