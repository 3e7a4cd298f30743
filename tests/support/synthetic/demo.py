"""Generate the files of app/demo: `python -m tests.support.synthetic.demo`."""

import json
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from scipy.signal import butter, sosfilt

from app.core.span import Span
from tests.support.synthetic import audio, script
from tests.support.synthetic.log import generate_log_rows, write_log
from tests.support.synthetic.sensor import PROFILE, write_sensor_file
from tests.support.synthetic.voices import PEAK_AMPLITUDE, synthesise_speech

DEMO_DIRECTORY = Path(__file__).parents[3] / "app" / "demo"
SEED = 616
LOG_ZERO = datetime(2026, 6, 12, 10, 14, 30)
AUDIO_OFFSET_S = 26.0
REST = Span(-480.0, -300.0)
VOICES = {script.TRAINEE: "kristin", script.CAPTAIN: "john", script.TOWER: "norman"}
NOISE_RMS = 0.003

MANIFEST = {
    "title": "Busan approach (synthetic demo)",
    "notice": "Synthetic: the voices are text-to-speech, and the log and the sensor data are generated.",
    "scenario": "busan",
    "zone": "Asia/Singapore",
    "started": (LOG_ZERO + timedelta(seconds=script.LOG_START_S)).isoformat(),
    "trainee": {"name": "Demo trainee", "seat": "right", "role": "monitoring"},
    "log": "event-log.csv",
    "sensor": "heart-and-skin.csv",
    "rest": "rest.csv",
    "profile": "profile.json",
    "audio": {"file": "cockpit.opus", "offset_on_log_s": AUDIO_OFFSET_S, "channels": ["trainee", "other"]},
    "credit": (
        "Spoken by Piper's en_US kristin, john and norman voices (rhasspy/piper-voices), "
        "reportedly trained on public-domain recordings."
    ),
}


def synthesise_line(line: script.ScriptLine) -> audio.Samples:
    samples = synthesise_speech(line.text, VOICES[line.speaker])
    return apply_radio_filter(samples) if line.speaker == script.TOWER else samples


def apply_radio_filter(samples: audio.Samples) -> audio.Samples:
    filtered_samples = sosfilt(butter(3, (300, 3400), "bandpass", fs=audio.RATE_HZ, output="sos"), samples)
    return (0.7 * PEAK_AMPLITUDE * np.tanh(2 * filtered_samples / np.abs(filtered_samples).max())).astype(
        np.float32
    )


def mix_headset_channels(line_audio: list[audio.Samples]) -> list[audio.Samples]:
    """Return the trainee's channel and the channel that the captain and the tower share."""
    sample_count = len(audio.generate_silence(script.LOG_END_S - AUDIO_OFFSET_S))
    trainee_channel, shared_channel = (
        audio.generate_cockpit_noise(sample_count, rms=NOISE_RMS, seed=SEED + channel_index)
        for channel_index in (0, 1)
    )
    for line, samples in zip(script.LINES, line_audio, strict=True):
        audio.mix_audio(
            trainee_channel if line.speaker == script.TRAINEE else shared_channel,
            samples,
            line.at_s - AUDIO_OFFSET_S,
        )
    return [trainee_channel, shared_channel]


def write_json(path: Path, body: object) -> None:
    path.write_text(json.dumps(body, indent=2) + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    rng = np.random.default_rng(SEED)
    line_audio = [synthesise_line(line) for line in script.LINES]
    audio.write_audio(DEMO_DIRECTORY / "cockpit.opus", mix_headset_channels(line_audio))
    write_log(
        DEMO_DIRECTORY / "event-log.csv",
        generate_log_rows([*map(audio.get_duration_s, line_audio)], rng),
        LOG_ZERO,
    )
    flight_span = Span(script.LOG_START_S, script.LOG_END_S)
    write_sensor_file(
        DEMO_DIRECTORY / "heart-and-skin.csv", flight_span, script.interpolate_arousal, LOG_ZERO, rng
    )
    write_sensor_file(DEMO_DIRECTORY / "rest.csv", REST, np.zeros_like, LOG_ZERO, rng)
    write_json(
        DEMO_DIRECTORY / "profile.json",
        {key: asdict(PROFILE)[key] for key in ("baseline", "high", "gsr_unit")},
    )
    write_json(DEMO_DIRECTORY / "demo.json", MANIFEST)


if __name__ == "__main__":
    main()
