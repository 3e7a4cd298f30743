from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.clock.offset_and_drift import SyncPoint, fit_pairing
from app.clock.placement import Pairing, Placement, PlacementInput, compute_layout
from app.core.errors import InvalidInputError
from app.core.recording import RecordingClock
from app.core.span import Span
from app.core.utterance import Utterance, Word

ZERO = datetime(2026, 3, 31, 15, 25, 30)
ZERO_UNIX_S = 1_774_941_930


def build_recording(
    id, content_type="signals", *, zero=None, time_of_day_s=None, span=(0, 400), pairing=None
):
    return PlacementInput(id, id, RecordingClock(zero, time_of_day_s), Span(*span), content_type, pairing)


def build_layout(*recordings, zone="Asia/Singapore"):
    return compute_layout(recordings, zone=zone, fallback_date=date(2027, 1, 2))


def compute_origins_s(*recordings, **options):
    recordings_by_id = build_layout(*recordings, **options).recordings
    return {
        id: recording.placement and recording.placement.origin_s for id, recording in recordings_by_id.items()
    }


@given(st.floats(0, 2e9), st.floats(0.98, 1.02), st.floats(0, 20_000))
def test_a_placement_and_its_inverse_cancel(origin_s, scale, t_s):
    placement = Placement(origin_s, scale)
    utterance = Utterance(t_s, t_s + 1, "go", (Word("go", t_s, t_s + 1, 1.0),))
    assert placement.invert().map_utterance(placement.map_utterance(utterance)).words[
        0
    ].end_s == pytest.approx(t_s + 1, abs=1e-5)
    assert placement.to_own(placement.to_timeline(t_s)) == pytest.approx(t_s, abs=1e-5)


def test_a_file_with_no_zone_takes_the_sessions_and_one_with_a_zone_keeps_it():
    origins_s = compute_origins_s(
        build_recording("local", zero=ZERO),
        build_recording("utc", zero=datetime.fromtimestamp(ZERO_UNIX_S, UTC)),
    )
    assert origins_s == {"local": ZERO_UNIX_S, "utc": ZERO_UNIX_S}


def test_times_of_day_take_the_nearest_date_even_across_midnight():
    sensor = build_recording("sensor", zero=datetime(2026, 4, 1, 0, 1))
    origins_s = compute_origins_s(build_recording("log", "log", time_of_day_s=86_400 - 120), sensor)
    assert origins_s["sensor"] - origins_s["log"] == 180


def test_times_of_day_alone_take_the_sessions_date():
    log = build_recording("log", "log", time_of_day_s=86_380, span=(60, 400))
    assert datetime.fromtimestamp(compute_origins_s(log, zone="UTC")["log"] + 60, UTC) == datetime(
        2027, 1, 2, 0, 0, 40, tzinfo=UTC
    )


def test_a_file_with_a_zone_disambiguates_the_repeated_daylight_saving_hour():
    strap = build_recording("strap", zero=datetime(2026, 10, 25, 1, 30, tzinfo=UTC))
    local = build_recording("local", zero=datetime(2026, 10, 25, 2, 30))
    origins_s = compute_origins_s(local, strap, zone="Europe/Berlin")
    assert origins_s["local"] == origins_s["strap"]
    assert "daylight saving repeats" in build_layout(local, zone="Europe/Berlin").notices[0]


def test_a_file_with_no_clock_is_not_placed_beside_one_that_has():
    audio_recording = build_layout(
        build_recording("audio", "audio"), build_recording("sensor", zero=ZERO)
    ).recordings["audio"]
    assert (audio_recording.placement, audio_recording.method) == (None, "not_placed")


def test_the_log_defines_the_timeline_if_no_file_has_a_clock():
    timeline_layout = build_layout(
        build_recording("strap"), build_recording("audio", "audio"), build_recording("log", "log")
    )
    assert {id: recording.method for id, recording in timeline_layout.recordings.items()} == {
        "strap": "not_placed",
        "audio": "not_placed",
        "log": "stand_in",
    }
    assert not timeline_layout.wall_clock


def test_pairings_are_transitive_bidirectional_and_override_a_clock():
    audio = build_recording("audio", "audio", pairing=Pairing("log", 26.0))
    sensor = build_recording("sensor", zero=ZERO, pairing=Pairing("log", 60.0))
    assert compute_origins_s(audio, build_recording("log", "log"), sensor)["audio"] == ZERO_UNIX_S - 60 + 26
    origins_s = compute_origins_s(audio, build_recording("log", "log", zero=ZERO), sensor)
    assert (origins_s["audio"], origins_s["sensor"]) == (ZERO_UNIX_S + 26, ZERO_UNIX_S + 60)


@pytest.mark.parametrize(
    ("zero", "cause", "shift_s"),
    [
        (datetime(2026, 3, 31, 7, 26), "8 hours apart: another time zone?", 8 * 3600),
        (datetime(2026, 3, 31, 16, 24), "1 hour apart: another time zone, or daylight saving?", -3600),
        (datetime(2026, 3, 31, 12, 55), "2.5 hours apart: another time zone?", 9000),
        (datetime(2026, 3, 31, 15, 5), "gap of 14 minutes", None),
        (datetime(2026, 3, 22, 18, 10), "9 days apart", None),
        (datetime(2000, 1, 1), "clock never set", None),
    ],
)
def test_non_overlapping_files_are_reported_with_the_likely_cause(zero, cause, shift_s):
    (outlier,) = build_layout(
        build_recording("wrist", zero=zero), build_recording("log", "log", zero=ZERO)
    ).non_overlapping
    assert outlier.notice.startswith("wrist and log do not overlap.")
    assert (cause in outlier.notice, outlier.shift_s) == (True, shift_s)


def test_several_files_from_one_sensor_raise_no_notice_within_the_flight():
    parts = [build_recording(f"part {n}", zero=ZERO, span=(n * 150, n * 150 + 100)) for n in range(3)]
    assert build_layout(build_recording("log", "log", zero=ZERO), *parts).notices == ()


def test_two_sync_points_give_offset_and_drift_and_implausible_ones_are_rejected():
    pairing = fit_pairing("log", [SyncPoint(100, 126.02), SyncPoint(3100, 3126.62)])
    assert (pairing.offset_s, pairing.scale) == (pytest.approx(26), pytest.approx(1.0002))
    for second_point, message in (
        (SyncPoint(105, 131), "too close"),
        (SyncPoint(200, 260), "No clock drifts"),
    ):
        with pytest.raises(InvalidInputError, match=message):
            fit_pairing("log", [SyncPoint(100, 126), second_point])
