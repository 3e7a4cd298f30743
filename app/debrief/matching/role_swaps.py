"""Compute when the pilots swapped roles, from the instructor's markers and from spoken handovers."""

from collections.abc import Sequence

from app.conversation.exchanges.handovers import Handover
from app.core.utterance import OTHER_SPEAKER
from app.debrief.flight import Flight

MAX_MARKER_LEAD_S = 30.0
MAX_MARKER_DELAY_S = 60.0


def compute_swap_times_s(flight: Flight, handovers: Sequence[Handover]) -> list[float]:
    """Return the sorted times of the swaps. A handover and a marker near it are one swap."""
    events: list[tuple[float, Handover | None]] = [
        (marker.t_s, None) for marker in flight.markers if marker.kind == "role_swap"
    ]
    events += [(item.call.start_s, item) for item in handovers if item.call.utterance.source != "log"]
    swap_times_s: list[float] = []
    unmatched_marker_s = unmatched_handover_s = float("-inf")
    for t_s, handover in sorted(events, key=lambda event: event[0]):
        if handover is None:
            if t_s - unmatched_handover_s > MAX_MARKER_DELAY_S:
                swap_times_s.append(t_s)
                unmatched_marker_s = t_s
            unmatched_handover_s = float("-inf")
            continue
        is_swap = _changes_pilot_flying(flight, handover, is_swapped=len(swap_times_s) % 2 == 1)
        if is_swap is None:
            is_marked = t_s - unmatched_marker_s <= MAX_MARKER_LEAD_S
            is_swap = handover.is_acknowledged and not handover.may_be_restatement and not is_marked
        unmatched_marker_s = float("-inf")
        if is_swap:
            swap_times_s.append(t_s)
            unmatched_handover_s = t_s
    return swap_times_s


def _changes_pilot_flying(flight: Flight, handover: Handover, *, is_swapped: bool) -> bool | None:
    """Return whether `handover` passes control to the pilot monitoring, or None for unknown speakers."""
    if not handover.is_acknowledged and (handover.direction == "give" or handover.call.is_doubtful):
        return False
    is_flying_by_id = {member.id: (member.role == "flying") != is_swapped for member in flight.crew}
    if len(flight.crew) == 1:
        is_flying_by_id[OTHER_SPEAKER] = not is_flying_by_id[flight.crew[0].id]
    for sentence, is_taking in ((handover.taking_sentence, True), (handover.giving_sentence, False)):
        if sentence and sentence.speaker_key in is_flying_by_id:
            return is_flying_by_id[sentence.speaker_key] != is_taking
        if sentence and len(flight.crew) > 1 and not sentence.is_from_trainee:
            return False  # the instructor took or returned control
    return None
