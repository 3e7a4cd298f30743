import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from app.core.errors import InvalidInputError
from app.core.span import Span
from app.speech.datasets.input_tables import read_timed_texts
from app.speech.datasets.parquet import read_dataset, split_recording
from tests.support.cli import run_cli, run_cli_json
from tests.support.synthetic.audio import RATE_HZ, write_audio

TIMES_CSV = 'start,end,speaker,text\n1.5,3,A,"Roger, flaps 30"\n61,62.25,B,Go around\n'
EXPECTED_ROWS = [(Span(1.5, 3), "A", "Roger, flaps 30"), (Span(61, 62.25), "B", "Go around")]


@pytest.fixture(scope="module")
def stereo_samples():
    return np.random.default_rng(0).uniform(-0.5, 0.5, (2, 70 * RATE_HZ)).astype(np.float32)


@pytest.fixture(scope="module")
def recording_path(tmp_path_factory, stereo_samples):
    return write_audio(tmp_path_factory.mktemp("recording") / "flight.wav", stereo_samples)


def write_times_csv(directory, text, encoding="utf-8"):
    path = directory / "times.csv"
    path.write_text(text, encoding=encoding)
    return path


def read_time_rows(path):
    return [(row.span, row.speaker, row.text) for row in read_timed_texts(path)]


def test_a_cut_dataset_contains_the_exact_samples_of_each_row(tmp_path, recording_path, stereo_samples):
    output_path = tmp_path / "set.parquet"
    summary = run_cli_json(
        "speech",
        "cut",
        recording_path,
        write_times_csv(tmp_path, TIMES_CSV),
        "--out",
        output_path,
        "--channel",
        2,
    )
    assert (summary["clips_by_speaker"], summary["duration_s"]) == ({"A": 1, "B": 1}, 2.75)
    for example, (span, speaker, text) in zip(read_dataset(output_path), EXPECTED_ROWS, strict=True):
        assert (example.speaker, example.text) == (speaker, text)
        expected_samples = stereo_samples[1, round(span.start_s * RATE_HZ) : round(span.end_s * RATE_HZ)]
        np.testing.assert_allclose(example.samples, expected_samples, atol=1e-4)


def test_channels_are_mixed_unless_one_is_chosen(tmp_path, recording_path, stereo_samples):
    first, _ = split_recording(recording_path, write_times_csv(tmp_path, TIMES_CSV))
    np.testing.assert_allclose(first.samples, stereo_samples[:, 24_000:48_000].mean(axis=0), atol=1e-4)


def test_an_existing_data_set_is_not_overwritten(tmp_path, recording_path):
    output_path = tmp_path / "set.parquet"
    output_path.write_bytes(b"kept")
    result = run_cli(
        "speech", "cut", recording_path, write_times_csv(tmp_path, TIMES_CSV), "--out", output_path
    )
    assert (result.returncode, output_path.read_bytes()) == (2, b"kept")


def test_an_invalid_row_leaves_no_partial_dataset(tmp_path, recording_path):
    times_path = write_times_csv(tmp_path, TIMES_CSV + "69,75,A,Too late\n")
    result = run_cli("speech", "cut", recording_path, times_path, "--out", tmp_path / "set.parquet")
    assert result.returncode == 2
    assert "Row 4 of times.csv ends at 75.0 s, but flight.wav lasts 70.0 s" in result.stderr
    assert list(tmp_path.iterdir()) == [times_path]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Start;End;Speaker;Text\n1,5;3;A;Roger, flaps 30\n61;62,25;B;Go around\n", "utf-8-sig"),
        (
            "Flight 1\n\nPilot\tStart (s)\tEnd (s)\tTranscript\n"
            "A\t1.5\t3\tRoger, flaps 30\n\nB\t61\t62.25\tGo around",
            "utf-16",
        ),
        (
            "start_time,end_time,speaker,text\n"
            '0:01.5,0:03,A,"Roger, flaps 30"\n0:01:01,1:02.25,B,Go around\n',
            "utf-8",
        ),
    ],
)
def test_a_table_of_times_parses_identically_in_every_dialect_and_encoding(tmp_path, text, encoding):
    assert read_time_rows(write_times_csv(tmp_path, text, encoding)) == EXPECTED_ROWS


def test_a_workbook_of_times_is_read(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Start", "End", "Speaker", "Text"])
    for span, speaker, text in EXPECTED_ROWS:
        workbook.active.append([span.start_s, span.end_s, speaker, text])
    workbook.save(tmp_path / "times.xlsx")
    assert read_time_rows(tmp_path / "times.xlsx") == EXPECTED_ROWS


@given(st.integers(0, 4 * 3600 * 1000))
def test_clock_and_plain_seconds_give_the_same_time(tmp_path_factory, ms):
    clock_text = f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms % 60_000 / 1000:06.3f}"
    text = f"start,end,text\n{clock_text},99999,a\n{ms / 1000},99999,b\n"
    first, second = read_timed_texts(write_times_csv(tmp_path_factory.mktemp("times"), text))
    assert first.span.start_s == pytest.approx(second.span.start_s)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not a table with the columns start, end, text"),
        ("start,end,text\n", "has headings but no rows"),
        ("start,end,text\nsoon,3,Roger\n", "has 'soon' for a time in row 2"),
        ("start,end,text\n1,3,\n", "has no text in row 2"),
        ("start,end,text\n" + "1,30,Roger\n" * 9, "over 3 times the length of flight.wav"),
        ("start,end,text\n3,1,Roger\n", "not after its start in row 2"),
        ("start,end,text\n1,3,Roger\n4,5", "fewer cells than headings in row 3"),
        ("start,end,text\n1,40,Roger\n", "the limit for a clip is 30 s"),
    ],
)
def test_an_invalid_table_of_times_is_rejected_with_the_cause(tmp_path, recording_path, text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        list(split_recording(recording_path, write_times_csv(tmp_path, text)))


def test_a_hugging_face_data_set_with_other_names_and_flac_is_read(tmp_path, stereo_samples):
    flac = write_audio(tmp_path / "clip.flac", stereo_samples[0, :RATE_HZ]).read_bytes()
    rows = [{"id": 7, "audio": {"bytes": flac, "path": None}, "sentence": "Go around", "speaker_id": 3}]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "set.parquet")
    (example,) = read_dataset(tmp_path / "set.parquet")
    assert (example.speaker, example.text, example.duration_s) == ("3", "Go around", 1)


@pytest.mark.parametrize(
    ("row", "byte_limit", "cause"),
    [
        ({"audio": b"not sound", "text": "Roger"}, None, "Row 1 of set.parquet holds no readable sound"),
        ({"audio": {"bytes": None, "path": "a.wav"}, "text": "Roger"}, None, "lacks its sound"),
        ({"audio": b"", "words": "Roger"}, None, "has no text column"),
        ({"audio": b"", "text": "Roger"}, 50, "damaged or cut off"),
    ],
)
def test_an_invalid_dataset_is_rejected_with_the_cause(tmp_path, row, byte_limit, cause):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([row]), buffer)
    (tmp_path / "set.parquet").write_bytes(buffer.getvalue()[:byte_limit])
    with pytest.raises(InvalidInputError, match=cause):
        list(read_dataset(tmp_path / "set.parquet"))


def test_a_missing_file_in_a_list_of_clips_is_named_in_the_error(tmp_path):
    with pytest.raises(InvalidInputError, match=r"names 'gone\.wav' in row 2"):
        list(read_dataset(write_times_csv(tmp_path, "audio,text\ngone.wav,Roger\n")))
