"""Store live audio in a growing WAV file. Chunks arrive in any order and are written at their offsets."""

import os
import time
from dataclasses import asdict

from app.core import wav
from app.core.recording import Media
from app.core.span import Span, merge_spans, subtract_spans
from app.services.recordings import live_recordings
from app.store import data_directory
from app.store.database import Db
from app.store.tables.base import Json
from app.store.tables.recordings import Recording, Stream
from app.store.tables.rigs import LiveAudioState

MAX_JITTER_S = 0.05  # a chunk that starts this close to the end of another is contiguous with it
ROUNDING_TOLERANCE_S = 0.001


def parse_spans(serialised_spans: Json) -> list[Span]:
    return [Span(*pair) for pair in serialised_spans["spans"]]


def add_span(serialised_spans: Json, span: Span) -> Json:
    return {
        "spans": [
            [merged_span.start_s, merged_span.end_s]
            for merged_span in merge_spans(
                [*parse_spans(serialised_spans), span], max_gap_s=ROUNDING_TOLERANCE_S
            )
        ]
    }


def list_untranscribed_spans(audio_state: LiveAudioState) -> list[Span]:
    remaining_spans = subtract_spans(parse_spans(audio_state.received), parse_spans(audio_state.transcribed))
    return [span for span in remaining_spans if span.duration_s > ROUNDING_TOLERANCE_S]


def create_live_audio_stream(db: Db, recording: Recording, participant_id: str | None) -> Stream:
    path = f"{data_directory.get_file_directory(recording.session_id, recording.id)}/audio.wav"
    with data_directory.write_atomically(path) as target:
        target.write(wav.build_wav_header(0))
    stream = Stream(recording_id=recording.id, kind="audio", participant_id=participant_id, path=path)
    stream.body = asdict(Media(0.0, False, (1,)))
    db.add(stream)
    db.flush()
    db.add(LiveAudioState(stream_id=stream.id, received={"spans": []}, transcribed={"spans": []}))
    db.flush()
    live_recordings.extend_recording(recording, 0.0, 0.0)
    return stream


def write_audio_chunks(
    db: Db, recording: Recording, stream: Stream, chunks: list[tuple[float, bytes]]
) -> None:
    """Write each `(start_s, pcm)` in `chunks` at its offset in the WAV file of `stream`.

    Spans that were already received are not overwritten. The caller must hold the session's row lock.
    """
    if stream.path is None:  # the audio file has been deleted
        return
    audio_state = db.get_one(LiveAudioState, stream.id)
    with data_directory.resolve_path(stream.path).open("r+b") as file:
        for start_s, pcm in chunks:
            received_spans = parse_spans(audio_state.received)
            start_s = next(
                (
                    received_span.end_s
                    for received_span in received_spans
                    if abs(received_span.end_s - start_s) < MAX_JITTER_S
                ),
                start_s,
            )
            first_sample = round(start_s * wav.RATE_HZ)
            span = Span(first_sample / wav.RATE_HZ, (first_sample + len(pcm) // 2) / wav.RATE_HZ)
            for new_span in subtract_spans([span], received_spans):
                start_sample, end_sample = (
                    round(t_s * wav.RATE_HZ) for t_s in (new_span.start_s, new_span.end_s)
                )
                file.seek(wav.HEADER_BYTES + 2 * start_sample)
                file.write(pcm[2 * (start_sample - first_sample) : 2 * (end_sample - first_sample)])
            audio_state.received = add_span(audio_state.received, span)
        pcm_bytes = file.seek(0, os.SEEK_END) - wav.HEADER_BYTES
        file.seek(0)
        file.write(wav.build_wav_header(pcm_bytes))
        file.flush()
        os.fsync(file.fileno())
    audio_state.grew_utc_s, audio_state.behind = time.time(), bool(list_untranscribed_spans(audio_state))
    stream.body = asdict(Media(pcm_bytes / wav.BYTES_PER_S, False, (1,)))
    live_recordings.extend_recording(recording, 0.0, pcm_bytes / wav.BYTES_PER_S)


def read_pcm(path: str, span: Span) -> bytes:
    with data_directory.resolve_path(path).open("rb") as file:
        file.seek(wav.HEADER_BYTES + 2 * round(span.start_s * wav.RATE_HZ))
        return file.read(2 * round(span.duration_s * wav.RATE_HZ))
