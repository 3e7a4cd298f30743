"""Stores an instant of the flight so that it survives adding, moving and deleting recordings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

from app.clock.placement import Layout, Placement
from app.core.span import Span

MAX_GAP_S = 3600.0  # a recording further than this from an instant is not of the same flight
MIN_DATE_SHIFT_S = 22 * 3600.0
TIME_DECIMALS = 4


class ReferenceRank(IntEnum):
    """The order in which recordings are preferred as the reference of an anchor."""

    LOG = 0
    FLIGHT_DATA = 1
    AUDIO = 2
    SENSOR = 3


_RANKS = {"log": ReferenceRank.LOG, "signals": ReferenceRank.FLIGHT_DATA, "audio": ReferenceRank.AUDIO}


@dataclass(frozen=True)
class RecordingTime:
    recording_id: str
    own_s: float


@dataclass(frozen=True)
class TimeAnchor:
    """One instant, on the clock of each recording in `references`. The first that is placed applies.

    An anchor with `wall_clock` was timestamped by the server, so `utc_s` applies, and aligning a recording
    corrects its position. `layout_ids` are the recordings that were placed when `references` was computed.
    """

    utc_s: float
    references: tuple[RecordingTime, ...] = ()
    wall_clock: bool = False
    layout_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReferenceRecording:
    placement: Placement
    span: Span  # on the timeline
    rank: ReferenceRank

    def measure_gap_s(self, utc_s: float) -> float:
        return max(self.span.start_s - utc_s, utc_s - self.span.end_s, 0.0)


@dataclass(frozen=True)
class AnchorResolver:
    """Converts between anchors and the timeline. `recordings` are the placed recordings, by id."""

    recordings: Mapping[str, ReferenceRecording]

    @classmethod
    def from_layout(cls, layout: Layout) -> Self:
        recordings = {}
        for source in layout.inputs:
            if placement := layout.recordings[source.id].placement:
                rank = ReferenceRank.SENSOR if source.is_sensor else _RANKS[source.content_kind]
                recordings[source.id] = ReferenceRecording(placement, placement.map_span(source.span), rank)
        return cls(recordings)

    def create_anchor(self, utc_s: float) -> TimeAnchor:
        """Anchor `utc_s` to the best-ranked recording near it, or to the wall clock if none is placed."""
        primary = tuple(self._rank_references(utc_s)[:1])
        return self.refresh_anchor(TimeAnchor(utc_s, primary, wall_clock=not primary))

    def resolve_anchor(self, anchor: TimeAnchor) -> float | None:
        """Return the timeline position of `anchor`, or None if none of its references is placed."""
        if self._follows_wall_clock(anchor):
            return anchor.utc_s
        reference = self._find_placed_reference(anchor)
        return self._convert_to_timeline(reference) if reference else None

    def refresh_anchor(self, anchor: TimeAnchor) -> TimeAnchor:
        """Recompute the fallback references of `anchor`, without changing its position.

        The first reference is kept even while it is absent, so restoring its file restores the position.
        """
        if self._follows_wall_clock(anchor):
            fallbacks = self._list_fallbacks(anchor.utc_s, ())
            return replace(anchor, references=fallbacks, layout_ids=tuple(self.recordings))
        if (active := self._find_placed_reference(anchor)) is None:
            return anchor
        retained = tuple(dict.fromkeys((anchor.references[0], active)))
        fallbacks = self._list_fallbacks(self._convert_to_timeline(active), retained)
        return TimeAnchor(anchor.utc_s, retained + fallbacks)

    def _follows_wall_clock(self, anchor: TimeAnchor) -> bool:
        """False once the flight has been displaced by losing a recording or its date, not by alignment."""
        if not anchor.wall_clock or (reference := self._find_placed_reference(anchor)) is None:
            return anchor.wall_clock
        shift_s = abs(self._convert_to_timeline(reference) - anchor.utc_s)
        if self.recordings.keys() >= set(anchor.layout_ids):
            return shift_s < MIN_DATE_SHIFT_S
        return shift_s < 10**-TIME_DECIMALS

    def _find_placed_reference(self, anchor: TimeAnchor) -> RecordingTime | None:
        return next((time for time in anchor.references if time.recording_id in self.recordings), None)

    def _convert_to_timeline(self, time: RecordingTime) -> float:
        return self.recordings[time.recording_id].placement.to_timeline(time.own_s)

    def _rank_references(self, utc_s: float) -> list[RecordingTime]:
        def get_sort_key(item: tuple[str, ReferenceRecording]) -> tuple[bool, int, float]:
            gap_s = item[1].measure_gap_s(utc_s)
            return gap_s > MAX_GAP_S, item[1].rank, gap_s

        return [
            RecordingTime(recording_id, round(recording.placement.to_own(utc_s), TIME_DECIMALS))
            for recording_id, recording in sorted(self.recordings.items(), key=get_sort_key)
        ]

    def _list_fallbacks(self, utc_s: float, excluded: tuple[RecordingTime, ...]) -> tuple[RecordingTime, ...]:
        """A sensor recording is never a fallback: it belongs to one person, and is moved independently."""
        excluded_ids = {time.recording_id for time in excluded}
        return tuple(
            time
            for time in self._rank_references(utc_s)
            if time.recording_id not in excluded_ids
            and (recording := self.recordings[time.recording_id]).rank != ReferenceRank.SENSOR
            and recording.measure_gap_s(utc_s) <= MAX_GAP_S
        )
