"""Task features of a window, derived from simulator events."""

import re
from collections.abc import Sequence

import numpy as np

from app.core.event import Event
from app.core.span import Span
from app.physio.calibration import is_correct_answer

TASK_FEATURE_LABELS = {
    "errors": "errors a minute",
    "actions": "actions a minute",
    "step_s": "seconds in this step",
    "difficulty": "difficulty",
}
_DIFFICULTY_PATTERN = re.compile(r"DIFFICULTY_(\d{1,3})")


class TaskEventIndex:
    """Indexes STEP_*, ERROR_* and DIFFICULTY_n events, and the questions of the arithmetic test."""

    def __init__(self, events: Sequence[Event]) -> None:
        action_events = sorted(
            (event for event in events if event.kind != "gaze"), key=lambda event: event.t_s
        )
        self._actions_s = np.array([event.t_s for event in action_events])
        self._errors_s = np.array([event.t_s for event in action_events if _is_error(event)])
        self._steps_s = np.array(
            [event.t_s for event in action_events if event.name.startswith(("STEP_", "QUESTION_ONSET"))]
        )
        level_matches = [
            (event.t_s, match)
            for event in action_events
            if (match := _DIFFICULTY_PATTERN.fullmatch(event.name))
        ]
        self._levels_s = np.array([t_s for t_s, _ in level_matches])
        self._levels = [int(match[1]) for _, match in level_matches]

    def measure_features(self, span: Span) -> dict[str, float]:
        """Return the task features of `span`.

        Empty before the first event, where the error count is unknown.
        """
        if not len(self._actions_s) or span.end_s < self._actions_s[0] or not span.duration_s:
            return {}
        features = {}
        for name, times_s in (("errors", self._errors_s), ("actions", self._actions_s)):
            start, stop = np.searchsorted(times_s, (span.start_s, span.end_s))
            features[name] = 60 * float(stop - start) / span.duration_s
        if step_count := np.searchsorted(self._steps_s, span.end_s):
            features["step_s"] = span.end_s - float(self._steps_s[step_count - 1])
        if level_count := np.searchsorted(self._levels_s, span.end_s):
            features["difficulty"] = self._levels[level_count - 1]
        return features


def _is_error(event: Event) -> bool:
    if event.kind == "mist":
        return event.name == "TIMEOUT" or (event.name == "RESPONSE" and not is_correct_answer(event))
    return event.name.startswith("ERROR_")
