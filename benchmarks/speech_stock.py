"""The baseline: stock faster-whisper's batched pipeline, with Crosscheck's model and prompt.

As a script, it imports only the library: `speech_stock.py MODEL_DIRECTORY PROMPT WAV_FILE` prints the text.
"""

import os
import sys
import wave
from functools import cache

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel


@cache
def load_pipeline(model_directory: str) -> BatchedInferencePipeline:
    return BatchedInferencePipeline(
        WhisperModel(model_directory, device="cpu", compute_type="int8", cpu_threads=os.cpu_count() or 0)
    )


def transcribe_with_stock(model_directory: str, prompt: str, samples: np.ndarray) -> str:
    segments, _ = load_pipeline(model_directory).transcribe(
        samples, vad_filter=True, word_timestamps=True, initial_prompt=prompt or None, language="en"
    )
    return " ".join(segment.text for segment in segments)


if __name__ == "__main__":
    with wave.open(sys.argv[3]) as file:
        pcm = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    print(transcribe_with_stock(sys.argv[1], sys.argv[2], pcm.astype(np.float32) / 32768))
