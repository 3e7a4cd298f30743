"""Reader handling of midnight, daylight saving, Unix time, clock restarts and pauses."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.readers.read import read_file
from app.readers.timestamps import TimestampParser
from tests.support import device_files as files


def read_rows(tmp_path, rows):
    return read_file(files.write_csv(tmp_path / "file.csv", rows))


def build_rig_rows(timestamps):
    return [
        ["Timestamp", "HR", "GSR"],
        *([timestamp, 70, 300 + index % 9] for index, timestamp in enumerate(timestamps)),
    ]


@given(
    st.datetimes(datetime(2001, 1, 1), datetime(2090, 1, 1)).filter(lambda timestamp: timestamp.day > 12),
    st.sampled_from(
        [
            "%Y-%m-%dT%H:%M:%S",
            "%d/%m/%Y %H:%M:%S",
            "%m/%d/%y %I:%M:%S %p",
            "%b %d, %Y %H:%M:%S",
            "%Y%m%d %H:%M:%S",
        ]
    ),
)
def test_a_timestamp_round_trips_through_every_date_format(timestamp, date_format):
    (seconds,) = TimestampParser()(pa.array([timestamp.strftime(date_format)]))
    assert seconds == timestamp.replace(tzinfo=UTC, microsecond=0).timestamp()


@pytest.mark.parametrize("per_second", [1, 1000, 1_000_000])
def test_unix_time_is_detected_by_magnitude_and_is_utc(tmp_path, per_second):
    (recording,) = read_rows(
        tmp_path, build_rig_rows((files.START_UNIX_S + index / 2) * per_second for index in range(9))
    )
    assert recording.clock.zero == datetime(2026, 3, 31, 7, 25, 30, tzinfo=UTC)
    assert recording.span.duration_s == pytest.approx(4)


def test_a_named_offset_is_kept_even_when_it_changes(tmp_path):
    (recording,) = read_rows(
        tmp_path, build_rig_rows(["2026-10-25T02:59:59+02:00", "2026-10-25T02:00:00+01:00"])
    )
    assert recording.clock.zero.isoformat() == "2026-10-25T02:59:59+02:00"
    assert recording.span.duration_s == 1


@pytest.mark.parametrize(
    "timestamps",
    [
        ["23:59:58", "23:59:59", "00:00:00", "00:00:01"],
        ["2026-10-25 02:59:58", "2026-10-25 02:59:59", "2026-10-25 02:00:00", "2026-10-25 02:00:01"],
        ["2026-03-29 01:59:58", "2026-03-29 01:59:59", "2026-03-29 03:00:00", "2026-03-29 03:00:01"],
    ],
    ids=["midnight", "clocks go back", "clocks go forward"],
)
def test_time_is_continuous_across_midnight_and_daylight_saving_changes(tmp_path, timestamps):
    (recording,) = read_rows(tmp_path, build_rig_rows(timestamps))
    assert recording.signals[0].t_s.tolist() == [0, 1, 2, 3]


def test_log_time_is_continuous_across_midnight(tmp_path):
    (recording,) = read_rows(tmp_path, files.build_log_rows(datetime(2026, 3, 31, 23, 59, 30)))
    assert recording.clock.zero_time_of_day_s == pytest.approx(86_400 - 30 - 60, abs=0.2)


@given(st.lists(st.integers(2, 7), min_size=3, max_size=20))
def test_whole_second_timestamps_are_spread_in_order_within_their_second(tmp_path_factory, counts):
    seconds = np.repeat(np.arange(len(counts)), counts)
    (recording,) = read_rows(
        tmp_path_factory.getbasetemp(), build_rig_rows(files.add_seconds(int(second)) for second in seconds)
    )
    assert (np.floor(recording.signals[0].t_s) == seconds).all()
    assert (np.diff(recording.signals[0].t_s) > 0).all()


def test_a_gap_in_timestamps_is_preserved(tmp_path):
    (recording,) = read_rows(
        tmp_path, files.build_rig_rows(seconds=5) + files.build_rig_rows(files.add_seconds(65), 5)[1:]
    )
    assert np.diff(recording.signals[0].t_s).max() == pytest.approx(60.2)


def test_a_device_whose_clock_restarts_gives_two_recordings(tmp_path):
    reset_time = datetime(2000, 1, 1)
    first, second = read_rows(
        tmp_path, files.build_rig_rows(seconds=5) + files.build_rig_rows(reset_time, 5)[1:]
    )
    assert (first.clock.zero, second.clock.zero) == (files.START, reset_time)
    assert any("restarts" in note for note in second.notes)


def test_two_concatenated_exports_with_their_headings_are_one_recording(tmp_path):
    (recording,) = read_rows(
        tmp_path, files.build_rig_rows(seconds=5) + files.build_rig_rows(files.add_seconds(5), 5)
    )
    assert len(recording.signals[0].t_s) == 50


def test_rows_in_descending_time_order_are_reversed(tmp_path):
    rows = files.build_rig_rows(seconds=9)
    (reversed_recording,), (expected_recording,) = (
        read_rows(tmp_path, [rows[0], *rows[:0:-1]]),
        read_rows(tmp_path, rows),
    )
    assert reversed_recording.signals[1].values.tolist() == expected_recording.signals[1].values.tolist()


def test_an_outlier_timestamp_drops_only_its_row(tmp_path):
    rows = files.build_rig_rows(seconds=9)
    rows[20][0] = "2062-03-31 15:25:33"
    (recording,) = read_rows(tmp_path, rows)
    assert len(recording.signals[0].t_s) == 44


def test_after_a_pause_of_the_simulator_events_follow_the_wall_clock(tmp_path):
    rows = files.build_log_rows()[:6] + files.build_log_rows(files.START + timedelta(seconds=40))[6:]
    before_pause, after_pause = read_rows(tmp_path, rows)
    assert after_pause.clock.zero_time_of_day_s - before_pause.clock.zero_time_of_day_s == pytest.approx(
        40, abs=0.5
    )
    assert len(before_pause.events) == len(after_pause.events) == 5


def test_an_event_with_an_unreadable_event_time_falls_back_to_its_timestamp(tmp_path):
    rows = files.build_log_rows()
    rows[4][1] = "#VALUE!"
    (recording,) = read_rows(tmp_path, rows)
    assert next(event.t_s for event in recording.events if event.name == "NOORI") == pytest.approx(
        90.125, abs=1
    )
