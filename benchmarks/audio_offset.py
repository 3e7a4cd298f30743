"""Measure the clock offset error when real pilots' speech is aligned with a randomly shifted log.

    python -m benchmarks.audio_offset [--cache DIRECTORY] [PILOT...]

Each pilot's clips are concatenated with pauses and transcribed once. The log is simulated: each row has
Azure's transcript of a clip (published.csv), timestamped at the end of its speech plus a recognition latency.
The log of an "other flight" has the same rows, with each interval between them changed by about 2 s.
"""

import argparse
import csv
import tempfile
import wave
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from app.clock.offset_and_drift import fit_pairing
from app.clock.speech_match import propose_alignment
from app.core.event import Event
from app.core.utterance import Utterance
from app.scenarios.library import load_scenario
from app.settings import get_settings
from app.speech.transcribe import transcribe_recording
from tests.support.synthetic.clips import PILOT_SPEECH, concatenate_clips, load_pilot_clips

RATE_HZ = 16_000
TRIAL_COUNT = 200
UTTERANCES_ADAPTER = TypeAdapter(list[Utterance])


def find_speech_end_s(samples: np.ndarray) -> float:
    """Return the end time of the last 20 ms frame within 25 dB of the peak power of `samples`."""
    power = np.square(samples[: len(samples) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    return (np.flatnonzero(power > power.max() / 316)[-1] + 1) * 0.02


def load_pilot_flight(pilot: str, cache_directory: Path) -> tuple[list[Utterance], np.ndarray, list[str]]:
    clips = load_pilot_clips(pilot)
    samples, clip_spans = concatenate_clips(clips)
    cache_path = cache_directory / f"{pilot}-{Path(get_settings().speech_model).name}.json"
    if not cache_path.exists():
        with wave.open(str(cache_directory / "joined.wav"), "wb") as wav_file:
            wav_file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
            wav_file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
        transcript = transcribe_recording(cache_directory / "joined.wav", scenario=load_scenario("busan"))
        cache_path.write_bytes(UTTERANCES_ADAPTER.dump_json(list(transcript.utterances)))
    with (PILOT_SPEECH / "published.csv").open(encoding="utf-8", newline="") as table:
        log_texts = [row["azure"] for row in csv.DictReader(table) if row["speaker"] == pilot]
    ends_s = [
        span.start_s + find_speech_end_s(clip.samples) for clip, span in zip(clips, clip_spans, strict=True)
    ]
    return UTTERANCES_ADAPTER.validate_json(cache_path.read_bytes()), np.array(ends_s), log_texts


def measure_offset_error_s(
    utterances: list[Utterance], ends_s: np.ndarray, log_texts: list[str], rng: np.random.Generator
) -> float:
    """Return the offset error for a log of 10 or more consecutive rows, or NaN if no offset is proposed."""
    row_count = rng.integers(10, len(ends_s) + 1)
    start_index, shift_s = rng.integers(len(ends_s) - row_count + 1), rng.uniform(-3600, 3600)
    timestamps_s = ends_s + shift_s + rng.uniform(0, 0.6) + rng.normal(0, 0.1, len(ends_s))
    rows = [Event(t_s, "speech", text) for t_s, text in zip(timestamps_s, log_texts, strict=True)]
    sync_points = propose_alignment(utterances, rows[start_index : start_index + row_count]).moments
    return abs(fit_pairing("log", sync_points).offset_s - shift_s) if sync_points else np.nan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pilots", nargs="*", default=["p1", "p4", "p6"])
    parser.add_argument("--cache", type=Path, help="an existing directory that caches the transcripts")
    options = parser.parse_args()
    print(get_settings().speech_model)
    with tempfile.TemporaryDirectory() as temporary_directory:
        for pilot in options.pilots:
            utterances, ends_s, log_texts = load_pilot_flight(
                pilot, options.cache or Path(temporary_directory)
            )
            rng = np.random.default_rng(0)
            errors_s = np.array(
                [measure_offset_error_s(utterances, ends_s, log_texts, rng) for _ in range(TRIAL_COUNT)]
            )
            mismatched_logs = (ends_s + np.cumsum(rng.normal(0, 2, len(ends_s))) for _ in range(TRIAL_COUNT))
            false_match_count = sum(
                not np.isnan(measure_offset_error_s(utterances, mismatched_ends_s, log_texts, rng))
                for mismatched_ends_s in mismatched_logs
            )
            matched_errors_s = errors_s[~np.isnan(errors_s)]
            print(
                f"{pilot}: of {TRIAL_COUNT} shifts, {np.sum(matched_errors_s <= 0.5)} within 0.5 s, "
                f"{np.sum(matched_errors_s > 0.5)} "
                f"beyond it (worst {matched_errors_s.max(initial=0):.2f} s), "
                f"{TRIAL_COUNT - len(matched_errors_s)} not placed; "
                f"of {TRIAL_COUNT} other flights, {false_match_count} placed"
            )


if __name__ == "__main__":
    main()
