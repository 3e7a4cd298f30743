"""Data for the alignment page: each recording's placement, its landmarks, and a proposed offset."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from app.clock.placement import ContentKind, Pairing, Placement, PlacementMethod
from app.clock.speech_match import SpeechAlignment
from app.core.event import Event
from app.core.signal import is_physiology
from app.core.span import Span
from app.debrief.matching.flight_alignment import find_flight_landmarks, select_alignment
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.debrief import audio_placement
from app.services.recordings import placement, streams
from app.store.database import Db, read_transaction
from app.store.tables.recordings import Recording, Stream

MAX_LANDMARKS = 3000
TRACE_POINT_COUNT = 600
TRACED_KINDS = ("altitude", "height", "speed", "hr", "rr", "gsr")


@dataclass(frozen=True)
class RecordingExtent:
    id: str
    name: str
    label: str
    holds: ContentKind
    span: Span  # on the recording's clock
    placement: Placement | None
    by: PlacementMethod
    explanation: str
    paired_with_id: str | None
    audio_stream_id: str | None
    stray: str | None  # why it may not overlap the others
    zone_shift_s: float | None
    automatic_reason: str | None = None  # set while it is where its calls placed it


@dataclass(frozen=True)
class Alignment:
    zone: str
    wall_clock: bool
    notices: tuple[str, ...]
    recordings: tuple[RecordingExtent, ...]


@dataclass(frozen=True)
class LandmarkWord:
    t_s: float  # its start
    text: str


@dataclass(frozen=True)
class Landmark:
    """An event, or the end of an utterance. `kind` is "flight" for an event detected in flight data."""

    t_s: float
    kind: str
    text: str
    words: tuple[LandmarkWord, ...] = ()


@dataclass(frozen=True)
class RecordingPreview:
    """Times are on the recording's clock. `trace` is one downsampled signal, with None in its gaps."""

    landmarks: tuple[Landmark, ...]
    spoken: tuple[Span, ...]
    transcribing: bool
    trace_kind: str | None
    trace: tuple[float | None, ...]


@dataclass(frozen=True)
class OffsetProposal:
    """To accept it, pair the recording with `other_id` at the proposal's sync points."""

    other_id: str | None
    proposal: SpeechAlignment


def get_alignment(viewer: Viewer, session_id: str) -> Alignment:
    with read_transaction() as db:
        session = access.require_edit_access(db, viewer, session_id).session
        recordings, layout = (
            placement.load_timeline_recordings(db, session_id),
            placement.load_layout(db, session),
        )
        non_overlapping_by_id = {
            non_overlapping.id: non_overlapping for non_overlapping in layout.non_overlapping
        }
        extents = []
        for placement_input in placement.build_placeables(db, recordings):
            placement_result, non_overlapping, audio_stream = (
                layout.recordings[placement_input.id],
                non_overlapping_by_id.get(placement_input.id),
                _find_stream(recordings[placement_input.id], "audio"),
            )
            extents.append(
                RecordingExtent(
                    id=placement_input.id,
                    name=placement_input.name,
                    label=recordings[placement_input.id].label,
                    holds=placement_input.content_kind,
                    span=placement_input.span,
                    placement=placement_result.placement,
                    by=placement_result.method,
                    explanation=placement_result.explanation,
                    paired_with_id=placement_input.pairing.other_id if placement_input.pairing else None,
                    audio_stream_id=audio_stream.id if audio_stream else None,
                    stray=non_overlapping.notice if non_overlapping else None,
                    zone_shift_s=non_overlapping.shift_s if non_overlapping else None,
                    automatic_reason=_find_automatic_reason(db, audio_stream, placement_input.pairing),
                )
            )
        return Alignment(session.zone, layout.wall_clock, layout.notices, tuple(extents))


def _find_automatic_reason(db: Db, audio_stream: Stream | None, pairing: Pairing | None) -> str | None:
    automatic = audio_placement.load_automatic_placement(db, audio_stream) if audio_stream else None
    return automatic.reason if automatic and pairing and automatic.pairing == pairing else None


def _find_stream(recording: Recording, kind: str) -> Stream | None:
    return next((stream for stream in recording.streams if stream.kind == kind), None)


def _load_events(db: Db, recording: Recording) -> list[Event]:
    stream = _find_stream(recording, "events")
    return streams.read_events(db, stream) if stream else []


def get_recording_preview(viewer: Viewer, session_id: str, recording_id: str) -> RecordingPreview:
    with read_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        recording = placement.require_recording(
            placement.load_timeline_recordings(db, session_id), recording_id
        )
        utterances, is_transcribing = audio_placement.load_utterances(db, recording)
        events = [event for event in _load_events(db, recording) if event.kind != "gaze" and event.name]
        flight_signals = audio_placement.load_flight_signals(db, recording)
        trace_stream = _find_trace_stream(session_access, recording)
        trace = _downsample_stream(db, recording, trace_stream) if trace_stream else ()
    if utterances or trace_stream:
        audit.record_view(viewer, "viewed the alignment", session_id)
    landmarks = [Landmark(event.t_s, event.kind, event.name[:80]) for event in events]
    landmarks += [Landmark(item.t_s, "flight", item.name) for item in find_flight_landmarks(flight_signals)]
    landmarks += [
        Landmark(
            utterance.end_s,
            "speech",
            utterance.text[-80:],
            tuple(LandmarkWord(word.start_s, word.text) for word in utterance.words),
        )
        for utterance in utterances
    ]
    speech_spans = tuple(Span(utterance.start_s, utterance.end_s) for utterance in utterances)
    return RecordingPreview(
        _select_distinctive_landmarks(landmarks),
        speech_spans,
        is_transcribing,
        trace_stream.kind if trace_stream else None,
        trace,
    )


def _select_distinctive_landmarks(landmarks: list[Landmark]) -> tuple[Landmark, ...]:
    """Drop frequently repeated event codes, and return the MAX_LANDMARKS rarest in time order."""
    text_counts = Counter(landmark.text for landmark in landmarks)
    candidates = [
        landmark
        for landmark in landmarks
        if text_counts[landmark.text] <= 10 or landmark.kind in ("speech", "tag", "flight")
    ]
    rarest_landmarks = sorted(candidates, key=lambda landmark: text_counts[landmark.text])[:MAX_LANDMARKS]
    return tuple(sorted(rarest_landmarks, key=lambda landmark: landmark.t_s))


def _find_trace_stream(session_access: access.SessionAccess, recording: Recording) -> Stream | None:
    """Return the first plottable stream, or None.

    A physiology stream qualifies only if it has a consenting owner and the viewer may view it.
    """
    for stream in filter(None, (_find_stream(recording, kind) for kind in TRACED_KINDS)):
        if not is_physiology(stream.kind) or (
            stream.participant_id and session_access.can_view_physiology(stream.participant_id)
        ):
            return stream
    return None


def _downsample_stream(db: Db, recording: Recording, stream: Stream) -> tuple[float | None, ...]:
    signal, span = streams.read_signal(db, stream), streams.get_recording_span(recording)
    if span is None or not len(signal.t_s):
        return ()
    sample_times_s = np.linspace(span.start_s, span.end_s, TRACE_POINT_COUNT)
    next_indices = np.searchsorted(signal.t_s, sample_times_s).clip(max=len(signal.t_s) - 1)
    has_nearby_sample = abs(signal.t_s[next_indices] - sample_times_s) <= max(
        3.0, span.duration_s / TRACE_POINT_COUNT
    )
    values = np.where(has_nearby_sample, signal.values[next_indices], np.nan)
    return tuple(None if np.isnan(value) else round(value, 3) for value in values.tolist())


def propose_offset(viewer: Viewer, session_id: str, recording_id: str) -> OffsetProposal:
    """Match the speech of `recording_id` to the logs' speech rows and to the flight data. Read-only."""
    with read_transaction() as db:
        access.require_edit_access(db, viewer, session_id)
        recordings = placement.load_timeline_recordings(db, session_id)
        recording = placement.require_recording(recordings, recording_id)
        utterances, is_transcribing = audio_placement.load_utterances(db, recording)
        events_by_log_id = {
            other_recording.id: events
            for other_recording in recordings.values()
            if other_recording is not recording and (events := _load_events(db, other_recording))
        }
        signals_by_id = {
            other_recording.id: audio_placement.load_flight_signals(db, other_recording)
            for other_recording in recordings.values()
            if other_recording is not recording and placement.has_flight_data(other_recording)
        }
    if not events_by_log_id and not any(signals_by_id.values()):
        reason = "The session has no log or flight data to match the speech to."
        return OffsetProposal(None, SpeechAlignment((), reason))
    if is_transcribing:
        return OffsetProposal(None, SpeechAlignment((), "Its transcript is not ready yet."))
    return OffsetProposal(*select_alignment(utterances, events_by_log_id, signals_by_id))
