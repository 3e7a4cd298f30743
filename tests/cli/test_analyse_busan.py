"""Analysis of the real Busan flight, with its original event log and with edited copies."""

import pytest

from app.debrief.judge import judge_flight
from app.debrief.offline import FlightReadOptions, read_flight
from app.scenarios import load_default_framework, load_scenario
from app.speech.transcript import ignore_progress
from tests.support.cli import run_cli, run_cli_json
from tests.support.prerequisites import REPOSITORY, require_shared_data

ORIGINAL_OUTCOMES = ["missed", "unclear", "not_presented"]


@pytest.fixture
def rows():
    lines = (
        require_shared_data("busan-flight/eventlog_with_timestamp.csv")
        .read_text(encoding="utf-8-sig")
        .splitlines()
    )
    return [(float(row[1]), *row[2:]) for line in lines[1:] if (row := line.split(",", 3))]


def write_raw_log(directory, rows):
    path = directory / "log.txt"
    lines = (
        f"[{t_s}]{kind}:{name.strip(chr(34))}" for t_s, kind, name in sorted(rows, key=lambda row: row[0])
    )
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture
def compute_outcomes(tmp_path):
    def judge_rows(rows):
        scenario = load_scenario("busan")
        flight = read_flight(
            [write_raw_log(tmp_path, rows)], scenario, FlightReadOptions("UTC"), ignore_progress
        ).flight
        outcomes_by_id = {
            threat.id: threat.outcome
            for threat in judge_flight(flight, scenario, load_default_framework()).threats
        }
        return [outcomes_by_id[threat.id] for threat in scenario.threats]

    return judge_rows


def test_the_real_flight_matches_the_published_results():
    directory = require_shared_data("busan-flight")
    report = run_cli_json(
        "analyse", *directory.glob("*.csv"), "--scenario", "busan", "--profile", directory / "profile.json"
    )
    threats = [
        (threat["id"], threat["outcome"], threat["onset_s"], threat["call_s"]) for threat in report["threats"]
    ]
    assert threats == [
        ("lnav", "missed", 307.6199, None),
        ("wrong_runway", "unclear", 396.9764, 435.0386),
        ("high_on_profile", "not_presented", None, None),
    ]
    assert [
        (episode["tier"], episode["start"], episode["end"])
        for episode in report["episodes"]
        if episode["tier"] != "low"
    ] == [
        ("none", "2026-03-31T15:27:26", "2026-03-31T15:29:26"),
        ("high", "2026-03-31T15:29:56", "2026-03-31T15:30:01"),
        ("high", "2026-03-31T15:30:15", "2026-03-31T15:30:28"),
    ]
    assert len([key for key in report["threats"][0]["context"] if key.startswith("stress:high")]) == 2
    assert any(window["label"] for window in report["load"]["windows"])
    calls = {call["id"]: call["outcome"] for call in report["calls"]}
    keyword_matched_ids = ["tower", "direct_to", "flaps_at_30"]
    assert [calls[id] for id in keyword_matched_ids] == ["unclear"] * 3


def test_keyword_pass_events_do_not_affect_call_verdicts(rows, tmp_path):
    scenario = load_scenario("busan")

    def judge_calls(rows):
        flight = read_flight(
            [write_raw_log(tmp_path, rows)], scenario, FlightReadOptions("UTC"), ignore_progress
        ).flight
        return judge_flight(flight, scenario, load_default_framework()).calls

    assert judge_calls(rows) == judge_calls([row for row in rows if row[2] != "PLAYER_RESPONSE_PASS"])


def test_a_raw_log_beside_a_sensor_file_is_judged_on_its_own_clock(rows, tmp_path):
    directory = require_shared_data("busan-flight")
    paths = write_raw_log(tmp_path, rows), directory / "subject_C_VR.csv", directory / "profile.json"
    report = run_cli_json("analyse", *paths, "--scenario", "busan")
    assert [threat["outcome"] for threat in report["threats"]] == ORIGINAL_OUTCOMES
    assert report["threats"][0]["onset_s"] == 307.6199
    assert len([episode for episode in report["episodes"] if episode["tier"] == "high"]) == 2
    assert report["context"] == []


@pytest.mark.parametrize(
    ("t_s", "text", "expected"),
    [
        (280, "LNAV available", ORIGINAL_OUTCOMES),
        (290, "LNAV available", ["called", "unclear", "not_presented"]),
        (320, "LNAV not available", ORIGINAL_OUTCOMES),
        (340, "LNAV not engaged", ["late", "unclear", "not_presented"]),
        (360, "LNAV available", ORIGINAL_OUTCOMES),
        (390, "Captain wrong runway", ORIGINAL_OUTCOMES),
        (412.4, "Captain wrong runway", ["missed", "called", "not_presented"]),
        (420, "Captain wrong runway", ["missed", "late", "not_presented"]),
        (420, "Four whites", ORIGINAL_OUTCOMES),
    ],
)
def test_an_added_speech_row_is_judged_by_its_time_and_words(rows, compute_outcomes, t_s, text, expected):
    assert compute_outcomes([*rows, (t_s, "SPEECH", text)]) == expected


def test_a_log_without_speech_text_gives_not_recorded(rows, compute_outcomes):
    expected_outcomes = ["not_recorded", "not_recorded", "not_presented"]
    assert compute_outcomes([row for row in rows if row[1] != "SPEECH"]) == expected_outcomes
    assert (
        compute_outcomes([(t_s, kind, "" if kind == "SPEECH" else name) for t_s, kind, name in rows])
        == expected_outcomes
    )


def test_a_log_truncated_during_a_threat_does_not_give_missed(rows, compute_outcomes):
    assert compute_outcomes([row for row in rows if row[0] < 405]) == [
        "missed",
        "not_recorded",
        "not_presented",
    ]
    assert compute_outcomes([row for row in rows if row[0] < 300]) == ["not_presented"] * 3


def test_settings_are_not_onsets_even_without_the_start_code(rows, compute_outcomes):
    assert compute_outcomes([row for row in rows if row[2] != "START_SCENARIO"]) == ORIGINAL_OUTCOMES
    assert compute_outcomes([(56.8528, "EVENTCODE", "HIGH_ON_PROFILE"), *rows]) == ORIGINAL_OUTCOMES


def test_a_raw_log_whose_clock_restarts_is_two_runs(rows, tmp_path):
    path = write_raw_log(tmp_path, rows)
    path.write_text(path.read_text(encoding="utf-8") * 2, encoding="utf-8")
    scenario = load_scenario("busan")
    flight = read_flight([path], scenario, FlightReadOptions("UTC"), ignore_progress).flight
    threats = judge_flight(flight, scenario, load_default_framework()).threats
    assert [threat.outcome for threat in threats] == [*ORIGINAL_OUTCOMES[:2], *ORIGINAL_OUTCOMES]


def test_a_sensor_file_alone_reports_threats_as_not_recorded():
    result = run_cli("analyse", REPOSITORY / "app/demo/heart-and-skin.csv", "--scenario", "busan")
    assert result.stdout.count(": not recorded") == 3
    assert "need a baseline" in result.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--scenario", "paris"], "no scenario 'paris'"), (["--pair", "soon"], "Write it as 4.5=70.6")],
)
def test_an_invalid_option_is_rejected_with_a_message(options, message):
    result = run_cli("analyse", REPOSITORY / "app/demo/event-log.csv", *options)
    assert result.returncode == 2
    assert message in result.stderr
    assert "Traceback" not in result.stderr
