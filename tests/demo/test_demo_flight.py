import json

import numpy as np

from app.speech.audio.decoding import decode_channels
from tests.support.cli import run_cli_json
from tests.support.synthetic import script
from tests.support.synthetic.audio import RATE_HZ
from tests.support.synthetic.clips import Clip, concatenate_clips
from tests.support.synthetic.demo import DEMO_DIRECTORY
from tests.support.synthetic.session import write_session

MANIFEST = json.loads((DEMO_DIRECTORY / "demo.json").read_text(encoding="utf-8"))


def test_the_demo_is_under_2_mb_and_is_labelled_synthetic():
    assert sum(path.stat().st_size for path in DEMO_DIRECTORY.iterdir() if path.is_file()) < 2_000_000
    assert MANIFEST["notice"].startswith("Synthetic")


def test_without_its_audio_the_demo_still_shows_each_outcome_and_stress_at_the_wrong_runway():
    log, sensor, profile = (DEMO_DIRECTORY / MANIFEST[kind] for kind in ("log", "sensor", "profile"))
    report = run_cli_json("analyse", log, sensor, "--scenario", MANIFEST["scenario"], "--profile", profile)
    outcomes = {threat["id"]: threat["outcome"] for threat in report["threats"]}
    assert outcomes == {"lnav": "missed", "wrong_runway": "late", "high_on_profile": "called"}
    first_high_episode = next(episode for episode in report["episodes"] if episode["tier"] == "high")
    # The time of the late call.
    assert first_high_episode["start"] < "2026-06-12T10:18:57" < first_high_episode["end"]


def test_each_line_starts_on_its_speakers_channel_at_its_time_on_the_logs_clock():
    audio = MANIFEST["audio"]
    with decode_channels(DEMO_DIRECTORY / audio["file"]) as channels:
        for line in script.LINES:
            speaker_channel, other_channel = channels if line.speaker == script.TRAINEE else channels[::-1]
            start_index = round((line.at_s - audio["offset_on_log_s"]) * RATE_HZ)
            speech_rms = speaker_channel.read_samples(start_index, RATE_HZ // 2).std()
            assert speech_rms > 5 * other_channel.read_samples(start_index, RATE_HZ // 2).std(), line
            assert (
                speech_rms > 5 * speaker_channel.read_samples(start_index - RATE_HZ // 2, RATE_HZ // 2).std()
            ), line
    assert audio["channels"] == ["trainee", "other"]


def test_concatenated_clips_match_their_spans_with_pauses_of_2_to_8_s():
    samples, clip_spans = concatenate_clips([Clip("A", "Roger", np.ones(RATE_HZ, np.float32))] * 20, seed=3)
    assert all(
        samples[round(clip_span.start_s * RATE_HZ) : round(clip_span.end_s * RATE_HZ)].all()
        for clip_span in clip_spans
    )
    assert all(3 <= step_s <= 9 for step_s in np.diff([clip_span.start_s for clip_span in clip_spans]))


def test_a_synthetic_session_has_the_requested_duration_and_is_deterministic(tmp_path):
    first, second = (write_session(tmp_path / name, hours=0.5) for name in "ab")
    assert first.log.read_bytes() == second.log.read_bytes()
    assert first.sensor.read_bytes() == second.sensor.read_bytes()
    assert 1740 < first.utterances[-1].end_s <= 1800
