"""Format-specific reader behaviour and size limits."""

import zipfile

import numpy as np
import pytest

from app.core.errors import InvalidInputError, LimitExceededError
from app.core.recording import RecordingClock
from app.readers import limits
from app.readers.read import read_file
from tests.support import device_files as files


def read_signals_by_kind(path):
    (recording,) = read_file(path)
    return {signal.kind: signal for signal in recording.signals}


def test_skin_resistance_becomes_conductance_which_rises_with_arousal(tmp_path):
    gsr = read_signals_by_kind(files.EXAMPLE_WRITERS["shimmer"](tmp_path))["gsr"]
    assert (gsr.unit, gsr.values[0], gsr.values[-1]) == (
        "uS",
        pytest.approx(1000 / 250.5),
        pytest.approx(1000 / 125.5),
    )
    assert read_signals_by_kind(files.write_xdf(tmp_path / "a.xdf"))["gsr"].values[0] == 2


@pytest.mark.parametrize("bdf", [False, True])
def test_edf_and_bdf_channels_are_converted_to_canonical_units(tmp_path, bdf):
    (recording,) = read_file(files.write_edf(tmp_path / "a", bdf=bdf))
    ecg, eeg = recording.signals
    assert (ecg.unit, ecg.values.max()) == ("mV", pytest.approx(1, abs=0.001))
    assert (eeg.unit, eeg.channels, eeg.values.max(axis=0).tolist()) == (
        "uV",
        ("Fp1", "O2"),
        pytest.approx([50, 50], abs=0.1),
    )
    assert (recording.clock.zero, recording.events[0].t_s) == (files.START, 1.5)
    assert any("Resp" in note for note in recording.notes)


def test_an_interrupted_edf_keeps_its_gap(tmp_path):
    path = files.write_edf(tmp_path / "a.edf")
    path.write_bytes(path.read_bytes().replace(b"EDF+C", b"EDF+D").replace(b"+3\x14\x14", b"+9\x14\x14"))
    assert read_signals_by_kind(path)["ecg"].t_s[[299, 300]].tolist() == pytest.approx([2.99, 9])


def test_a_truncated_edf_keeps_its_complete_records_and_reports_the_truncation(tmp_path):
    path = files.write_edf(tmp_path / "a.edf")
    path.write_bytes(path.read_bytes()[:-100])
    (recording,) = read_file(path)
    assert len(recording.signals[0].t_s) == 300
    assert any("cut off" in note for note in recording.notes)


def test_xplane_uses_real_time_and_is_not_placed_by_the_simulated_clock(tmp_path):
    (recording,) = read_file(files.write_xplane(tmp_path / "Data.txt"))
    first_values = {signal.kind: signal.values[0] for signal in recording.signals}
    assert first_values.pop("auxiliary").tolist() == [3]  # the unused time column
    assert first_values == {"altitude": 1500, "speed": 140, "vertical_speed": -700, "heading": 178}
    assert (recording.span.start_s, recording.clock) == (10, RecordingClock())


def test_xplane_columns_that_change_mid_file_are_rejected(tmp_path):
    path = files.write_xplane(tmp_path / "Data.txt")
    reordered_path = files.write_xplane(
        tmp_path / "b", ("_real,_time", "_totl,_time", "__VVI,__fpm", "_Vind,_kias", "a", "b")
    )
    path.write_bytes(path.read_bytes() + reordered_path.read_bytes())
    with pytest.raises(InvalidInputError, match="changes its columns"):
        read_file(path)


def test_garmin_local_time_keeps_its_offset(tmp_path):
    assert (
        read_file(files.EXAMPLE_WRITERS["garmin_g1000"](tmp_path))[0].clock.zero.timestamp()
        == files.START_UNIX_S
    )


def test_polar_ecg_is_spaced_by_the_sensor_and_heart_rate_rows_may_be_short(tmp_path):
    rows = [[files.add_seconds(i // 73 * 0.56).isoformat(), 6e17 + i * 7_692_308, -166] for i in range(300)]
    ecg = read_signals_by_kind(
        files.write_csv(
            tmp_path / "ecg", [["Phone timestamp", "sensor timestamp [ns]", "ecg [uV]"], *rows], ";"
        )
    )["ecg"]
    assert (np.diff(ecg.t_s), ecg.values[0]) == (pytest.approx(1 / 130, abs=1e-5), pytest.approx(-0.166))
    rows = [[files.add_seconds(i).isoformat(), 90 + i, *["12,1"] * (i % 2)] for i in range(5)]
    path = files.write_csv(tmp_path / "hr", [["Phone timestamp", "HR [bpm]", "HRV [ms]", ""], *rows], ";")
    assert read_signals_by_kind(path)["hr"].values.tolist() == [90, 91, 92, 93, 94]


def test_an_e4_file_at_4_hz_needs_its_name_to_distinguish_gsr_from_temperature(tmp_path):
    path = files.EXAMPLE_WRITERS["empatica_e4"](tmp_path)
    assert read_file(path, name="p3_TEMP.csv")[0].signals[0].kind == "temperature"
    with pytest.raises(InvalidInputError, match="Put EDA or TEMP back in its name"):
        read_file(path, name="wrist.csv")


def test_unisens_applies_baseline_and_scale_and_reads_nothing_outside_its_directory(tmp_path):
    assert read_signals_by_kind(files.write_unisens(tmp_path / "a"))["gsr"].values[0] == 5
    with pytest.raises(InvalidInputError, match="missing or empty"):
        read_file(files.write_unisens(tmp_path / "b", name="../a/eda.bin"))


def test_truncated_audio_is_reported_and_a_creation_time_sets_no_clock(tmp_path):
    import av

    path = files.write_silent_wav(tmp_path / "a.wav", 20)
    path.write_bytes(path.read_bytes()[:80_044])
    (recording,) = read_file(path)
    assert recording.media.duration_s == pytest.approx(5)
    assert any("cut off" in note for note in recording.notes)
    with av.open(str(path)) as input_container, av.open(str(tmp_path / "a.m4a"), "w") as output_container:
        output_container.metadata["creation_time"] = "2026-03-31T07:25:30Z"
        track = output_container.add_stream("aac", rate=8000)
        for frame in [*input_container.decode(audio=0), None]:
            output_container.mux(track.encode(frame))
    (recording,) = read_file(tmp_path / "a.m4a")
    assert recording.clock == RecordingClock()
    assert any("creation time" in note for note in recording.notes)


def test_an_archive_yields_its_readable_members_and_reports_skipped_ones(tmp_path):
    (tmp_path / "notes.txt").write_text("Good flight.", encoding="utf-8")
    members = [files.EXAMPLE_WRITERS[name](tmp_path) for name in ("rig_csv", "event_log", "media")]
    recordings = read_file(files.write_zip(tmp_path / "all.zip", *members, tmp_path / "notes.txt"))
    assert [(recording.part, recording.format) for recording in recordings] == [
        ("log.csv", "event_log"),
        ("rig.csv", "rig_csv"),
    ]
    skip_notes = [note.split(":")[0] for note in recordings[0].notes if note.startswith("Skipped")]
    assert skip_notes == ["Skipped a.wav", "Skipped notes.txt"]


@pytest.mark.parametrize(
    ("limit", "value", "example", "message"),
    [
        ("MAX_FILE_BYTES", 100, "rig_csv", "over the limit"),
        ("MAX_ROWS", 100, "rig_csv", "limit of 100 rows"),
        ("MAX_DURATION_S", 60, "rig_csv", "spans"),
        ("MAX_EVENTS", 5, "event_log", "limit of 5 events"),
        ("MAX_SAMPLES", 100, "edf", "limit of 100 samples"),
        ("MAX_UNPACKED_BYTES", 100, "unisens", "unpacks to"),
        ("MAX_ARCHIVE_FILES", 1, "unisens", "limit of 1 files"),
    ],
)
def test_a_file_over_a_limit_is_rejected(tmp_path, monkeypatch, limit, value, example, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitExceededError, match=message):
        read_file(files.EXAMPLE_WRITERS[example](tmp_path))


def test_an_oversized_archive_is_rejected_from_its_central_directory_alone(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("ecg.csv", "1")
        archive.infolist()[0].file_size = 9 * limits.GIB
    with pytest.raises(LimitExceededError, match="unpacks to 9,216 MiB"):
        read_file(tmp_path / "big.zip")


@pytest.mark.parametrize(
    ("origination_time", "expected_zero"), [("15:25:30", files.START), ("09:00:00", None)]
)
def test_broadcast_wav_is_placed_only_when_its_two_clocks_agree(tmp_path, origination_time, expected_zero):
    import av

    tags = {
        "origination_date": "2026-03-31",
        "origination_time": origination_time,
        "time_reference": str(55_530 * 8000),
    }
    with (
        av.open(str(files.write_silent_wav(tmp_path / "a.wav"))) as input_container,
        av.open(str(tmp_path / "b.wav"), "w", options={"write_bext": "1"}) as output_container,
    ):
        output_container.metadata.update(tags)
        track = output_container.add_stream("pcm_s16le", rate=8000)
        for frame in [*input_container.decode(audio=0), None]:
            output_container.mux(track.encode(frame))
    assert read_file(tmp_path / "b.wav")[0].clock.zero == expected_zero
