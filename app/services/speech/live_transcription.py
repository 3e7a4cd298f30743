"""Transcribe live audio in segments that end at pauses, so little backlog remains when a session ends."""

import time

import numpy as np
from sqlalchemy import select

from app.core.progress import Progress
from app.core.span import Span
from app.core.wav import RATE_HZ
from app.services.common import access
from app.services.jobs.declarations import register_job, register_periodic_task
from app.services.recordings import live_audio
from app.services.speech.transcription import transcribe_span
from app.store.database import read_transaction, write_transaction
from app.store.tables.jobs import Job
from app.store.tables.recordings import Recording, Stream
from app.store.tables.rigs import LiveAudioState

MIN_SEGMENT_S = 8.0
MAX_SEGMENT_S = 28.0  # within one window of the model
IDLE_TIMEOUT_S = 10.0  # after this long without new audio, the backlog is transcribed as is
GAP_TIMEOUT_S = 30.0
RETRY_DELAY_S = 60.0
FRAME_S = 0.02
MIN_PAUSE_S = 0.7  # longer than the gaps within a call
SILENCE_MARGIN_PCM_UNITS = 30

_BACKLOG_QUERY = (
    select(LiveAudioState, Recording, Stream.path)
    .select_from(LiveAudioState)
    .join(Stream)
    .join(Recording)
    .where(LiveAudioState.behind)
)


def find_last_pause_s(pcm: bytes, *, force_split: bool) -> float | None:
    """Return the midpoint of the last pause in `pcm`, in seconds.

    If there is no pause, return None, or with `force_split` the midpoint of the quietest window.
    """
    frame_length, pause_frame_count = round(FRAME_S * RATE_HZ), round(MIN_PAUSE_S / FRAME_S)
    samples = np.frombuffer(pcm, "<i2", len(pcm) // 2 // frame_length * frame_length).astype(np.float32)
    frame_rms = samples.reshape(-1, frame_length).std(axis=1)
    window_max_rms = np.lib.stride_tricks.sliding_window_view(frame_rms, pause_frame_count).max(axis=1)
    search_start = len(window_max_rms) // 3
    silent_indices = np.flatnonzero(
        window_max_rms[search_start:] <= 2 * np.percentile(frame_rms, 10) + SILENCE_MARGIN_PCM_UNITS
    )
    if not silent_indices.size and not force_split:
        return None
    pause_start_index = search_start + (
        silent_indices[-1] if silent_indices.size else window_max_rms[search_start:].argmin()
    )
    return float(pause_start_index * FRAME_S + MIN_PAUSE_S / 2)


def _find_next_segment(audio_state: LiveAudioState, recording: Recording, path: str) -> Span | None:
    backlog = live_audio.list_untranscribed_spans(audio_state)
    has_ended = recording.closed or time.time() - audio_state.grew_utc_s > IDLE_TIMEOUT_S
    for span in backlog:
        is_complete = has_ended or (recording.end_s or 0) - span.end_s > GAP_TIMEOUT_S
        if is_complete and span.duration_s <= MAX_SEGMENT_S:
            return span
        if span.duration_s >= MIN_SEGMENT_S:
            window = Span(span.start_s, min(span.end_s, span.start_s + MAX_SEGMENT_S))
            pause_s = find_last_pause_s(
                live_audio.read_pcm(path, window), force_split=span.duration_s >= MAX_SEGMENT_S
            )
            if pause_s is not None:
                return Span(span.start_s, span.start_s + pause_s)
    return None


@register_periodic_task(interval_s=1)
def enqueue_ready_transcriptions() -> None:
    can_requeue = (Job.state == "done") | (
        (Job.state == "failed") & (Job.updated_utc_s < time.time() - RETRY_DELAY_S)
    )
    blocking_jobs_query = select(Job.id).where(
        Job.kind == transcribe_live.name, Job.target_id == LiveAudioState.stream_id, ~can_requeue
    )
    with read_transaction() as db:
        rows = db.execute(_BACKLOG_QUERY.where(~blocking_jobs_query.exists(), Stream.path.is_not(None))).all()
        ready_streams = [
            (audio_state.stream_id, recording.session_id)
            for audio_state, recording, path in rows
            if _find_next_segment(audio_state, recording, str(path))
        ]
    for stream_id, session_id in ready_streams:
        with write_transaction() as db:
            transcribe_live.enqueue(db, stream_id, session_id)


@register_job("transcribe_live", "Transcribing", queue="speech", is_urgent=True)
def transcribe_live(stream_id: str, progress: Progress) -> None:
    """Transcribe one segment and requeue, so that jobs of other sessions and simulators can interleave."""
    with read_transaction() as db:
        row = db.execute(
            _BACKLOG_QUERY.where(LiveAudioState.stream_id == stream_id, Stream.path.is_not(None))
        ).first()
        if row is None or (span := _find_next_segment(row[0], row[1], row.path)) is None:
            return
    recording, path = row[1], row.path
    transcribe_span(stream_id, span)
    with write_transaction() as db:
        access.increment_revision(db, recording.session_id)
        if audio_state := db.get(LiveAudioState, stream_id):
            audio_state.transcribed = live_audio.add_span(audio_state.transcribed, span)
            audio_state.behind = bool(live_audio.list_untranscribed_spans(audio_state))
            if _find_next_segment(audio_state, db.get_one(Recording, recording.id), path):
                transcribe_live.enqueue(db, stream_id, recording.session_id)
