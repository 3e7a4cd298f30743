"""Demuxes media on one continuous timeline, also when its timestamps restart (concatenated files)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from av import Packet
    from av.container import InputContainer

_MIN_DISCONTINUITY_S = 0.5  # a smaller backward step is an overlap


@dataclass
class _StreamTimeline:
    restart_count: int = 0
    offset_s: float = 0.0
    start_s: float | None = None  # of the previous packet, with `offset_s` applied
    end_s: float = 0.0
    gap_start_s: float | None = None  # where the latest forward discontinuity began


class ContinuousDemuxer:
    """Offsets the packets after each timestamp restart, so that they follow the packets before it."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._timelines: dict[int, _StreamTimeline] = defaultdict(_StreamTimeline)
        self._offsets_s: list[float] = []  # by restart index; shared, to keep the streams synchronised

    @property
    def restart_count(self) -> int:
        return len(self._offsets_s)

    def demux(self, streams: list) -> Iterator[Packet]:
        """Yields the packets of `streams`. An offset depends on all audio and video streams."""
        indices = {stream.index for stream in streams}
        available = self._container.streams
        is_indexed = "mov" in self._container.format.name  # a sample table cannot restart
        for packet in self._container.demux(streams if is_indexed else [*available.audio, *available.video]):
            if not is_indexed:
                self._apply_offset(packet)
            if packet.stream_index in indices:
                yield packet

    def _apply_offset(self, packet: Packet) -> None:
        if not packet.size or not packet.time_base:
            return
        timeline, tick_s = self._timelines[packet.stream_index], float(packet.time_base)
        if packet.dts is not None:  # pts is not monotonic in reordered video
            self._detect_discontinuity(timeline, packet.dts * tick_s)
            timeline.start_s = packet.dts * tick_s + timeline.offset_s
            timeline.end_s = timeline.start_s + max(packet.duration or 0, 1) * tick_s
            packet.dts += round(timeline.offset_s / tick_s)
        if packet.pts is not None:
            packet.pts += round(timeline.offset_s / tick_s)

    def _detect_discontinuity(self, timeline: _StreamTimeline, timestamp_s: float) -> None:
        if timeline.start_s is None:
            return
        start_s, gap_start_s = timestamp_s + timeline.offset_s, timeline.gap_start_s
        if start_s > timeline.end_s + _MIN_DISCONTINUITY_S:
            timeline.gap_start_s = timeline.end_s
        elif start_s < timeline.start_s - _MIN_DISCONTINUITY_S:
            timeline.gap_start_s = None
            if gap_start_s is not None and abs(start_s - gap_start_s) < _MIN_DISCONTINUITY_S:
                return  # the forward step was a corrupt timestamp, and the original timeline resumes
            if timeline.restart_count == self.restart_count:
                latest_end_s = max(other_timeline.end_s for other_timeline in self._timelines.values())
                self._offsets_s.append(latest_end_s - timestamp_s)
            timeline.offset_s = max(self._offsets_s[timeline.restart_count], timeline.end_s - timestamp_s)
            timeline.restart_count += 1
