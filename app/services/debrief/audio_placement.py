"""The job that places uploaded audio on the session's flight data, once it is transcribed.

It stores an ordinary pairing, and only on audio that has none. A placement is applied once, so one that a
user undoes stays undone.
"""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete, select

from app.clock.offset_and_drift import fit_pairing
from app.clock.placement import Pairing
from app.core.progress import Progress
from app.core.recording import RecordingClock
from app.core.signal import FLIGHT_PARAMETER_UNITS, Signal
from app.core.utterance import Utterance
from app.debrief.matching.flight_alignment import index_flight_signals, select_alignment
from app.services.jobs.declarations import register_job
from app.services.recordings import placement, streams
from app.services.sessions.recording_hooks import register_recording_hook
from app.services.speech import transcripts
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import Recording, Result, Stream

RESULT_KIND = "placement"


@dataclass(frozen=True)
class AutomaticPlacement:
    """`pairing` is None if the audio could not be placed."""

    pairing: Pairing | None
    reason: str


_PLACEMENT_ADAPTER = TypeAdapter(AutomaticPlacement)


def load_flight_signals(db: Db, recording: Recording) -> dict[str, Signal]:
    parameter_streams = [stream for stream in recording.streams if stream.kind in FLIGHT_PARAMETER_UNITS]
    return index_flight_signals(streams.read_signal(db, stream) for stream in parameter_streams)


def load_utterances(db: Db, recording: Recording) -> tuple[list[Utterance], bool]:
    """Return the utterances in `recording`, and whether transcription is still in progress."""
    speeches = [
        transcripts.load_stream_speech(db, stream) for stream in recording.streams if stream.kind == "audio"
    ]
    return [utterance for speech in speeches for utterance in speech.utterances], any(
        speech.transcribing for speech in speeches
    )


def load_automatic_placement(db: Db, stream: Stream) -> AutomaticPlacement | None:
    body = db.scalar(select(Result.body).filter_by(stream_id=stream.id, kind=RESULT_KIND))
    return _PLACEMENT_ADAPTER.validate_json(body) if body else None


def _list_stale_streams(db: Db, recordings: dict[str, Recording]) -> list[tuple[Stream, str]]:
    """Return each audio stream that is due an attempt, with a key of the inputs for that attempt."""
    data_ids = sorted(
        recording.id for recording in recordings.values() if placement.has_flight_data(recording)
    )
    stale_streams = []
    for recording in recordings.values() if data_ids else ():
        stream = next((stream for stream in recording.streams if stream.kind == "audio"), None)
        if (
            stream is None
            or not recording.file_id
            or streams.get_recording_clock(recording) != RecordingClock()
        ):
            continue
        transcript_id = db.scalar(select(Result.id).filter_by(stream_id=stream.id, kind="transcript"))
        inputs_key = " ".join([transcript_id or "", *data_ids])
        previous = load_automatic_placement(db, stream)
        is_settled = (previous and previous.pairing and previous.pairing.other_id in data_ids) or db.scalar(
            select(Result.id).filter_by(stream_id=stream.id, kind=RESULT_KIND, inputs_hash=inputs_key)
        )
        if transcript_id and not is_settled:
            stale_streams.append((stream, inputs_key))
    return stale_streams


@register_recording_hook
def queue_audio_placement(db: Db, session_id: str) -> None:
    if _list_stale_streams(db, placement.load_timeline_recordings(db, session_id)):
        place_audio.enqueue(db, session_id, session_id)


@register_job("place_audio", "Placing the audio", queue="signals")
def place_audio(session_id: str, progress: Progress) -> None:
    with read_transaction() as db:
        recordings = placement.load_timeline_recordings(db, session_id)
        utterances_by_inputs = {
            (stream.id, inputs_key): load_utterances(db, recordings[stream.recording_id])[0]
            for stream, inputs_key in _list_stale_streams(db, recordings)
        }
        signals_by_id = {
            recording.id: load_flight_signals(db, recording)
            for recording in recordings.values()
            if utterances_by_inputs and placement.has_flight_data(recording)
        }
    placements = {
        inputs: _compute_placement(utterances, signals_by_id)
        for inputs, utterances in utterances_by_inputs.items()
    }
    with write_transaction() as db:
        recordings = placement.load_timeline_recordings(db, session_id)
        for stream, inputs_key in _list_stale_streams(db, recordings):
            if (result := placements.get((stream.id, inputs_key))) is None:
                continue
            db.execute(delete(Result).filter_by(stream_id=stream.id, kind=RESULT_KIND))
            body = _PLACEMENT_ADAPTER.dump_json(result).decode()
            db.add(
                Result(
                    session_id=session_id,
                    stream_id=stream.id,
                    kind=RESULT_KIND,
                    inputs_hash=inputs_key,
                    body=body,
                )
            )
            if result.pairing:
                placement.store_automatic_pairing(db, recordings, stream.recording_id, result.pairing)


def _compute_placement(
    utterances: list[Utterance], signals_by_id: dict[str, dict[str, Signal]]
) -> AutomaticPlacement:
    if not any(signals_by_id.values()):
        return AutomaticPlacement(None, "The flight data has no samples.")
    other_id, proposal = select_alignment(utterances, {}, signals_by_id)
    pairing = fit_pairing(other_id, proposal.moments) if proposal.moments else None
    return AutomaticPlacement(pairing, proposal.reason)
