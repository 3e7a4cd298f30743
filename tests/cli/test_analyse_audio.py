import os

import numpy as np

from tests.support.cli import run_cli_json
from tests.support.prerequisites import require_shared_data
from tests.support.synthetic.audio import generate_silence, write_audio
from tests.support.synthetic.clips import load_pilot_clips

LOG = """[100]BUTTONID:START_SCENARIO
[101]SPEECH:Roger
[105]EVENTCODE:WRONG_RUNWAY
[125]EVENTCODE:NO_LANDING
[126]EVENTCODE:END_SCENARIO
"""
TINY_MODEL_ENVIRONMENT = os.environ | {"CROSSCHECK_SPEECH_MODEL": "openai/whisper-tiny.en"}


def analyse_wrong_runway_threat(directory, samples, log):
    (directory / "log.txt").write_text(log, encoding="utf-8")
    paths = directory / "log.txt", write_audio(directory / "cockpit.wav", samples)
    report = run_cli_json(
        "analyse", *paths, "--scenario", "busan", "--pair", "0=100", env=TINY_MODEL_ENVIRONMENT
    )
    return report["threats"][0]


def test_a_real_pilots_call_is_judged_from_paired_audio(tmp_path):
    require_shared_data("pilot-speech")
    call = load_pilot_clips("p1")[7]
    threat = analyse_wrong_runway_threat(
        tmp_path, np.concatenate([generate_silence(8), call.samples, generate_silence(20)]), LOG
    )
    assert threat["basis"] == "audio"
    # The smallest model may have low confidence.
    assert threat["outcome"] in ("called", "unclear")
    assert 108 <= threat["call_s"] <= 112


def test_all_zero_audio_gives_not_recorded(tmp_path):
    threat = analyse_wrong_runway_threat(
        tmp_path, np.zeros_like(generate_silence(30)), LOG.replace("Roger", "")
    )
    assert (threat["id"], threat["outcome"]) == ("wrong_runway", "not_recorded")
