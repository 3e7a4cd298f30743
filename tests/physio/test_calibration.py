import json

import numpy as np
import pytest

from app.core.errors import InvalidInputError
from app.core.event import Event
from app.core.span import Span
from app.physio.calibration import calibrate_mist
from app.physio.nback import calibrate_nback
from app.readers.read import read_file
from app.services.physiology.calibrations import CalibrationEntry, select_effective_calibration
from app.workload.calibration_files import calibrate_files
from tests.support.cli import run_cli_json
from tests.support.physiology import generate_eeg_signal, generate_rig_signals
from tests.support.prerequisites import require_shared_data

MIST_EVENTS = [
    Event(60.0 * (level - 1 + (name == "LEVEL_END")), "mist", name, {"level": str(level)})
    for level in range(1, 6)
    for name in ("LEVEL_START", "LEVEL_END")
]
REST_SIGNALS = generate_rig_signals([70] * 130, 300)


def get_mist_paths(person):
    return [require_shared_data(f"mist/{person}_{part}.csv") for part in ("baseline", "mist", "mist_log")]


def run_mist_calibration(hr_bpm, gsr, log=MIST_EVENTS):
    return calibrate_mist(REST_SIGNALS, generate_rig_signals(np.repeat(hr_bpm, 60), np.repeat(gsr, 60)), log)


@pytest.mark.parametrize(
    ("person", "hr_bpm", "gsr"),
    [("A", (80.0, 93.6), (378, 305)), ("B", (70.7, 75.1), (309, 240)), ("C", (85.9, 92.6), (166, 138))],
)
def test_real_tests_give_the_known_baseline_and_thresholds(person, hr_bpm, gsr):
    calibration = calibrate_files(*get_mist_paths(person), zone="UTC")
    profile = calibration.profile
    assert (profile.baseline.hr_bpm, profile.high.hr_bpm) == pytest.approx(hr_bpm, abs=0.2)
    assert (profile.baseline.gsr, profile.high.gsr) == pytest.approx(gsr, abs=1)
    assert not profile.weak
    if person == "B":
        assert calibration.gsr_r == pytest.approx(-0.94, abs=0.005)
    if person == "C":
        assert calibration.accuracy_pct == pytest.approx(92.6, abs=0.05)


def test_the_commands_output_is_a_profile_file(tmp_path):
    rest, task, log = get_mist_paths("A")
    report = run_cli_json("calibrate", "--rest", rest, "--task", task, "--log", log)
    assert [level["hr_bpm"] for level in report["levels"][:4]] == pytest.approx(
        [91.0, 93.5, 101.7, 102.5], abs=0.5
    )
    (tmp_path / "profile.json").write_text(json.dumps(report), encoding="utf-8")
    profile = read_file(tmp_path / "profile.json")[0].profile
    assert profile.high.hr_bpm == report["levels"][1]["hr_bpm"]
    assert profile.load.hard["hr"] > profile.load.easy["hr"]


@pytest.mark.parametrize(
    ("order", "expected_message"),
    [
        ((0, 1, 1), "not a log of the arithmetic test"),
        ((2, 1, 2), "no physiological signal"),
        ((1, 0, 2), "same test"),
    ],
)
def test_a_file_passed_as_the_wrong_argument_is_named_in_the_error(order, expected_message):
    paths = get_mist_paths("A")
    with pytest.raises(InvalidInputError, match=rf"A_\w+\.csv.*{expected_message}"):
        calibrate_files(*(paths[index] for index in order), zone="UTC")


@pytest.mark.parametrize(
    ("hr_bpm", "gsr", "expected_message"),
    [
        ([66, 68, 74, 78, 82], [280, 260, 240, 220, 200], "heart rate at level 2 is not above rest"),
        ([75, 85, 75, 85, 76], [280, 260, 240, 220, 200], "heart rate does not follow"),
        ([75, 80, 85, 90, 95], [200, 220, 240, 260, 280], "skin response does not follow"),
        ([75, 0, 85, 90, 95], [280, 260, 240, 220, 200], "level 2 has too little"),
    ],
)
def test_a_weak_calibration_gives_the_reason(hr_bpm, gsr, expected_message):
    calibration = run_mist_calibration(hr_bpm, gsr)
    assert calibration.profile.weak
    assert expected_message in calibration.verdict


def test_an_aborted_calibration_gives_the_levels_that_were_started():
    log = [*MIST_EVENTS[:5], Event(150.0, "mist", "TIMEOUT", {"level": "3", "is_correct": "0"})]
    calibration = run_mist_calibration([75, 80, 85, 70, 70], [280, 260, 240, 300, 300], log)
    assert [level.hr_bpm for level in calibration.levels] == [75, 80, 85]
    assert (calibration.accuracy_pct, calibration.weak) == (0, False)


def test_nback_is_weak_if_the_harder_task_does_not_raise_load():
    spans = Span(0, 59.9), Span(60, 180), Span(180, 300)
    responsive_signals, unresponsive_signals = (
        generate_rig_signals(np.repeat([70, 76, hard_task_bpm], [60, 120, 120]), 300)
        for hard_task_bpm in (85, 75)
    )
    assert calibrate_nback(responsive_signals, *spans).load.hard["hr"] == pytest.approx(85)
    assert (
        calibrate_nback(responsive_signals, *spans).weak,
        calibrate_nback(unresponsive_signals, *spans).weak,
    ) == (False, True)
    assert calibrate_nback([generate_eeg_signal(300)], *spans).load.rest["alpha"] == pytest.approx(
        50, rel=0.05
    )


def test_a_later_calibration_changes_no_earlier_flight():
    day_s = 86_400
    old_calibration, new_calibration = (
        run_mist_calibration([75, high_bpm, 90, 95, 99], [280, 260, 240, 220, 200]) for high_bpm in (80, 85)
    )
    entries = [
        CalibrationEntry("new", "mist", 20 * day_s, new_calibration),
        CalibrationEntry("old", "mist", 10 * day_s, old_calibration),
    ]
    assert [
        select_effective_calibration(entries, day * day_s).profile.high.hr_bpm for day in (5, 19, 21)
    ] == [80, 80, 85]
    assert [
        bool(select_effective_calibration(entries, day * day_s).same_day_baseline) for day in (19, 20.2)
    ] == [False, True]
