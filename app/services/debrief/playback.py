"""Build the data that a page needs to play back a session's media."""

from dataclasses import dataclass

from app.charts.timeline import compute_timeline_span
from app.core.span import Span
from app.report.record import SignedRecord
from app.services.debrief.page_schemas import MediaTrack, build_media_track
from app.services.debrief.queries import DebriefView


@dataclass(frozen=True)
class Playback:
    zero_s: float
    span: Span
    media: tuple[MediaTrack, ...]


def build_signed_playback(record: SignedRecord) -> Playback:
    """Build a Playback without media: after a deletion, recordings may use another clock than `record`."""
    return Playback(record.timeline.zero_s, record.timeline.span, ())


def build_playback(view: DebriefView) -> Playback:
    media = tuple(
        build_media_track(number, media_item)
        for number, media_item in enumerate(view.media, 1)
        if media_item.url
    )
    return Playback(view.debrief.start_s, compute_timeline_span(view.flight, view.debrief), media)
