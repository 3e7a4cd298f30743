import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.charts.downsampling import Viewport
from app.charts.model import Mark
from app.core.formatting import format_duration
from app.core.span import Span


def build_point_marks(viewport, times_s):
    return viewport.downsample_marks(times_s, times_s, times_s, lambda t_s: Mark(t_s, t_s, ""))


@given(st.lists(st.floats(0, 100), max_size=300).map(sorted), st.integers(1, 40))
def test_downsampled_mark_counts_sum_to_the_number_of_marks_in_the_window(times_s, cells):
    marks = build_point_marks(Viewport(Span(20, 80), cells), times_s)
    assert sum(mark.count for mark in marks) == sum(20 <= t_s <= 80 for t_s in times_s)
    assert len(marks) <= cells + 1


@given(
    st.lists(st.floats(40, 200).map(round) | st.just(np.nan), min_size=1, max_size=400), st.integers(1, 20)
)
def test_downsampling_preserves_the_minimum_the_maximum_and_the_gaps(values, cells):
    values = np.array(values, dtype=float)
    t_s, downsampled_values = Viewport(Span(0, len(values)), cells).downsample_samples(
        np.arange(len(values), dtype=float), values
    )
    finite_values = [value for value in downsampled_values if value is not None]
    assert t_s == sorted(t_s)
    assert (None in downsampled_values) == np.isnan(values).any()
    if finite_values or np.isfinite(values).any():
        assert (min(finite_values), max(finite_values)) == (np.nanmin(values), np.nanmax(values))


def test_a_pause_in_the_samples_is_drawn_as_a_gap():
    t_s = np.array([0.0, 1, 2, 3, 60, 61, 62])
    assert Viewport(Span(0, 62), 100).downsample_samples(t_s, np.ones(7))[1] == [1, 1, 1, 1, None, 1, 1, 1]


def test_a_viewport_reports_whether_it_downsampled():
    wide_viewport, narrow_viewport = Viewport(Span(0, 10), 10), Viewport(Span(0, 10), 2)
    build_point_marks(wide_viewport, [1, 2, 3])
    build_point_marks(narrow_viewport, [1, 2, 3])
    assert (wide_viewport.is_downsampled, narrow_viewport.is_downsampled) == (False, True)


def test_times_are_formatted_as_minutes_below_one_hour():
    assert [format_duration(t_s) for t_s in (0, 241.9, 3841, -26, -0.2)] == [
        "0:00",
        "4:01",
        "1:04:01",
        "−0:26",
        "0:00",
    ]
