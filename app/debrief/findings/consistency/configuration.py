"""Check that the gear and the flaps moved when they were called for."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.clock.landmark_match import MAX_UNCERTAINTY_S
from app.conversation.aircraft_callouts import Callout
from app.conversation.radio.comparison import MIN_VALUE_CONFIDENCE
from app.conversation.radio.tokens import compile_phrase_pattern
from app.core.finding import Finding
from app.core.signal import FloatArray
from app.core.span import Span
from app.debrief.findings.consistency.record import AircraftRecord
from app.debrief.findings.spoken import SpeechLookup, build_spoken_finding
from app.debrief.formatting import format_quote

MAX_REPLY_INTERVAL_S = 8.0
# From the last call to the movement. A recorder may log the lock, at the end of the gear's travel.
MOVEMENT_TIMEOUTS_S = {"gear_up": 15.0, "gear_down": 20.0, "flaps": 12.0}
MAX_ANTICIPATION_S = 8.0
MIN_FLAP_TRAVEL = 0.015  # of the recorded range

# The crew cancelled or deferred the selection, or noticed that it had no effect.
_EXPLANATION_PATTERN = compile_phrase_pattern(
    r"stand ?by|wait|not yet|negative|disregard|belay|cancel|hold (?:on|off|it|the)|too fast|unable|leave"
    r"|unsafe|stuck|jammed|locked|disagree\w*|asymmetr\w+|fault|no greens?"
    r"|(?:not|isnt|arent|wont) (?:mov|com|retract"
    r"|extend|go|down|up|lock)\w*|speed,? (?:is )?(?:high|too)"
)


def iter_configuration_findings(record: AircraftRecord, lookup: SpeechLookup) -> Iterator[Finding]:
    flap_check = _FlapCheck(record)
    for calls in _group_calls(lookup.list_callouts(record.span)):
        first, last = calls[0], calls[-1]
        timeout_s = MOVEMENT_TIMEOUTS_S[first.kind]
        window = Span(first.t_s - MAX_ANTICIPATION_S, last.t_s + timeout_s + MAX_UNCERTAINTY_S)
        if first.kind == "flaps":
            is_unmoved, is_live = flap_check.is_unmoved(first.value, window), flap_check.is_live
        else:
            gear = record.sample_parameter("gear_down", window)
            is_unmoved = gear is not None and bool(((gear > 0.5) == (first.kind == "gear_up")).all())
            is_live = is_unmoved and _has_changes(record.signals["gear_down"].values)
        if (
            not is_unmoved
            or not any(call.is_standard for call in calls)
            or not (record.is_flying(first.t_s + MAX_UNCERTAINTY_S) and record.is_flying(window.end_s))
            or record.find_next_break_s(window.start_s) < window.end_s
            or any(
                _EXPLANATION_PATTERN.search(phrase.text)
                for phrase in lookup.list_phrases(Span(first.phrase.start_s, window.end_s))
            )
        ):
            continue
        state = {
            "flaps": "the flaps did not move",
            "gear_up": "the gear stayed down",
            "gear_down": "the gear stayed up",
        }
        yield build_spoken_finding(
            "flaps_not_moved" if first.kind == "flaps" else "gear_not_moved",
            last.phrase,
            f"{format_quote(last.phrase.quote)} was called, but {state[first.kind]} for the next "
            f"{timeout_s:g} s.",
            end_s=last.t_s + timeout_s,
            is_uncertain=not is_live or max(call.confidence for call in calls) < MIN_VALUE_CONFIDENCE,
            is_personal=False,
        )


def _has_changes(values: FloatArray) -> bool:
    return bool(np.nanmax(values) > np.nanmin(values))


def _group_calls(callouts: Sequence[Callout]) -> list[list[Callout]]:
    """Group each command with its reply."""
    groups: list[list[Callout]] = []
    open_groups: dict[tuple[str, str], list[Callout]] = {}
    for callout in (callout for callout in callouts if callout.kind in MOVEMENT_TIMEOUTS_S):
        group = open_groups.get((callout.kind, callout.value))
        if group is None or callout.t_s - group[0].t_s > MAX_REPLY_INTERVAL_S:
            group = open_groups[callout.kind, callout.value] = []
            groups.append(group)
        group.append(callout)
    return groups


class _FlapCheck:
    """The scale of `flaps` is unknown, so each setting's position is learned from the calls that moved it."""

    def __init__(self, record: AircraftRecord) -> None:
        self._record = record
        values = record.signals["flaps"].values if "flaps" in record.signals else np.empty(0)
        self._values = values[np.isfinite(values)]
        self._tolerance = MIN_FLAP_TRAVEL * float(np.ptp(self._values)) if len(self._values) else 0.0
        self._retracted = float(self._values.min()) if len(self._values) else 0.0
        self._last_setting: tuple[str, float] | None = None
        self.is_live = bool(self._tolerance > 0)

    def is_unmoved(self, setting: str, window: Span) -> bool:
        """Return whether the flaps stayed throughout `window` at a position that is not that of `setting`."""
        positions = self._record.sample_parameter("flaps", window)
        if positions is None:
            return False
        position = float(positions[-1])
        if np.ptp(positions) > self._tolerance:
            self._last_setting = setting, position
            return False
        is_retracted = position <= self._retracted + self._tolerance
        if setting == f"{position:g}":
            return False
        if setting == "0":
            return not is_retracted
        if is_retracted and position <= self._tolerance:
            # Flaps 1 may move only the slats, so it is checked only if the recorder logs the lever.
            return setting != "1" or bool(np.mean(self._values == 1) > 0.01)
        if self._last_setting is None or abs(self._last_setting[1] - position) > self._tolerance:
            return False
        # "Full" may be another name for a landing setting, such as 30 or 40.
        previous = self._last_setting[0]
        is_synonym = "full" in (setting, previous) and previous not in ("1", "2", "3", "5", "10", "15", "20")
        return setting != previous and not is_synonym
