"""A repeat of a lesson, whose calls fall near the events of another flight."""

import pytest

from app.clock.landmark_match import CallTiming, FlightLandmark, LandmarkMatcher, SpokenLandmark
from app.core.span import Span

SPAN = Span(0, 400)


@pytest.mark.parametrize(
    ("residuals_s", "is_placed"),
    [
        ([0.3, -0.4, 0.2, 8, -0.3, 0.5, -0.2, 0.1], True),
        ([1.4, -1.4, 1.2, 0, -1.3, 1.5, -1.2, 1.1], True),
        ([1.4, -1.4, 1.2, 8, -1.3, 1.5, -1.2, 1.1], False),
        ([2.4, -2.4, 2.2, 0, -2.3, 2.5, -2.2, 0.1], False),
    ],
    ids=["one late call", "usual spread", "usual spread and a displaced call", "twice the usual spread"],
)
def test_audio_is_placed_only_if_its_residuals_together_fit_one_flight(residuals_s, is_placed):
    landmarks = [FlightLandmark(f"event {index}", 30 + 40 * index, "") for index in range(len(residuals_s))]
    calls = [
        SpokenLandmark(landmark.t_s + residual_s, landmark.kind, (CallTiming(landmark.kind, 0, 1.4),))
        for landmark, residual_s in zip(landmarks, residuals_s, strict=True)
    ]
    assert bool(LandmarkMatcher(calls, landmarks, SPAN).propose_alignment(SPAN).moments) == is_placed
