"""Fine-tunes a Whisper model with LoRA."""
