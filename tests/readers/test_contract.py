"""Invariants that every reader must satisfy, for every file format."""

import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.errors import InvalidInputError
from app.core.signal import AUTOFLIGHT_MODE_KINDS, AUXILIARY
from app.readers.read import list_format_modules, read_file
from app.readers.summary import summarise_streams
from app.readers.units import CONVERSIONS
from tests.support.device_files import EXAMPLE_WRITERS


@pytest.fixture(scope="module", params=EXAMPLE_WRITERS)
def example(request, tmp_path_factory):
    return request.param, EXAMPLE_WRITERS[request.param](tmp_path_factory.mktemp(request.param))


def assert_valid_recordings(recordings):
    assert recordings
    for recording in recordings:
        assert recording.notes[0].startswith("Read ")
        assert (recording.span is None) == (recording.profile is not None)
        times_s = [event.t_s for event in recording.events]
        assert times_s == sorted(times_s)
        assert all(recording.span.contains(t_s) for t_s in times_s)
        for signal in recording.signals:
            if signal.kind in (AUXILIARY, *AUTOFLIGHT_MODE_KINDS):
                assert len(set(signal.channels)) == len(signal.channels) > 0
            else:
                assert signal.unit in {conversion.unit for conversion in CONVERSIONS[signal.kind].values()}
            assert signal.t_s.dtype == np.float64
            assert np.isfinite(signal.t_s).all()
            assert (np.diff(signal.t_s) >= 0).all()
            assert recording.span.measure_overlap_s(signal.span) == signal.span.duration_s
            assert signal.values.shape == (len(signal.t_s), *[len(signal.channels)] * bool(signal.channels))
            assert not np.isinf(signal.values).any()
        assert all(stream.count for stream in summarise_streams(recording))


def test_every_format_has_an_example():
    assert {module.FORMAT.id for module in list_format_modules()} == set(EXAMPLE_WRITERS)


def test_a_file_is_detected_by_content_parsed_validly_and_not_modified(example, tmp_path):
    format_id, path = example
    copy_path = shutil.copy(path, tmp_path / "original")
    recordings = read_file(copy_path, name=path.name)
    assert [recording.format for recording in recordings] == [format_id]
    assert_valid_recordings(recordings)
    assert copy_path.read_bytes() == path.read_bytes()


@settings(max_examples=30)
@given(
    length_fraction=st.floats(0, 1),
    corruptions=st.lists(st.tuples(st.floats(0, 0.999), st.binary(max_size=4)), max_size=2),
)
def test_a_truncated_or_corrupt_file_is_parsed_validly_or_rejected_by_name(
    example, length_fraction, corruptions
):
    content = bytearray(example[1].read_bytes())
    for relative_offset, replacement in corruptions:
        start = int(relative_offset * len(content))
        content[start : start + len(replacement)] = replacement
    path = example[1].with_name("damaged")
    path.write_bytes(content if corruptions else content[: int(length_fraction * len(content))])
    message = example[1].name
    try:
        assert_valid_recordings(read_file(path, name=example[1].name))
    except InvalidInputError as error:
        message = str(error)
    assert example[1].name in message
