"""Transcribe cockpit audio to utterances."""

import os

# Disable ONNX Runtime's device id and telemetry. It reads this variable once, on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
