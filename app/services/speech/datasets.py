"""Select consenting trainees' clips, export them as speech data sets, and evaluate transcripts."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from app.clock.placement import Placement
from app.core.errors import ConflictError, NotFoundError, PermissionDeniedError
from app.core.span import Span
from app.core.utterance import Utterance
from app.phraseology.normalisation.normaliser import to_written_form
from app.services.accounts import consent
from app.services.common import access, audit
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.services.recordings import placement, streams
from app.services.speech.transcripts import (
    ADDITION_EDIT,
    TEXT_EDIT,
    StreamSpeech,
    load_raw_transcript,
    load_stream_speech,
    require_audio_stream,
)
from app.speech.transcript import WHOLE_RECORDING, build_source_labels
from app.store import data_directory
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import Stream
from app.store.tables.sessions import Edit, TrainingSession

if TYPE_CHECKING:
    from app.speech.datasets.parquet import SpeechDatasetSummary, SpeechExample


def export_corrections(
    viewer: Viewer | None, path: Path, session_id: str | None = None
) -> tuple[SpeechDatasetSummary, dict[str, int]]:
    """Write a data set to `path`, and return its contents and the excluded corrections' counts by reason.

    `viewer=None` denotes the CLI on the server.
    """
    from app.speech.datasets.parquet import write_dataset

    selection = _select_clips(viewer, session_id)
    if not selection.clips:
        reasons = "".join(
            f" Left out: {count} ({reason})." for reason, count in selection.excluded_counts.items()
        )
        raise NotFoundError(
            f"There are no corrected utterances to export.{reasons} Correct a transcript and name its "
            "speakers; each trainee agrees to speech training on their My data page."
        )
    contents = write_dataset(path, _iter_examples(selection))
    _finalise_export(viewer, path, {clip.user_id for clips in selection.clips.values() for clip in clips})
    return contents, dict(selection.excluded_counts)


def _select_clips(viewer: Viewer | None, session_id: str | None) -> ClipSelection:
    """Select clips, excluding solo sessions, which are private, and synthetic ones, of no training value."""
    corrected_session_ids = (
        select(Edit.session_id).filter_by(superseded=False).where(Edit.kind.in_((TEXT_EDIT, ADDITION_EDIT)))
    )
    query = select(TrainingSession).filter_by(solo=False, synthetic=False)
    query = query.where(TrainingSession.id.in_(corrected_session_ids)).order_by(TrainingSession.created_utc_s)
    if viewer:
        viewer.require_role(*MANAGER_ROLES)
    selection = ClipSelection()
    with read_transaction() as db:
        for session in db.scalars(query.filter_by(id=session_id) if session_id else query).all():
            add_session_clips(db, session, selection)
    return selection


def _iter_examples(selection: ClipSelection) -> Iterator[SpeechExample]:
    from app.speech.audio.decoding import decode_channels
    from app.speech.datasets.parquet import SpeechExample, mix_channels

    for path, clips in selection.clips.items():
        with decode_channels(path) as channels:
            for clip in clips:
                clip_channels = [
                    channel
                    for channel in channels
                    if clip.track in (0, channel.track) and clip.channel in (0, channel.number)
                ]
                yield SpeechExample(clip.pseudonym, clip.text, mix_channels(clip_channels, clip.span))


def _finalise_export(viewer: Viewer | None, path: Path, user_ids: Collection[str]) -> None:
    with write_transaction() as db:
        if not all(consent.has_consent(db, user_id, "speech_training") for user_id in user_ids):
            path.unlink()
            raise ConflictError(
                "A trainee withdrew their consent while the data set was being made. Try again."
            )
        for user_id in user_ids:
            audit.record_action(db, viewer, "exported speech for training", user_id)


def export_stream_clips(
    viewer: Viewer, session_id: str, stream_id: str, times_table: bytes, path: Path, channel: int | None
) -> None:
    """Write the clips that `times_table` lists to a data set at `path`.

    The table can select any span of the recording, so every crew member must have consented.
    """
    from app.speech.datasets.parquet import split_recording, write_dataset

    viewer.require_role(*MANAGER_ROLES)
    with read_transaction() as db:
        crew = access.require_view_access(db, viewer, session_id).session.participants
        audio_path = require_audio_stream(db, session_id, stream_id).path
        if not crew or not all(consent.has_consent(db, member.user_id, "speech_training") for member in crew):
            raise PermissionDeniedError(
                "Everyone in this session's crew must first agree to speech training."
            )
        user_ids = [member.user_id for member in crew]
    if audio_path is None or not data_directory.resolve_path(audio_path).is_file():
        raise NotFoundError("This recording's sound has been deleted.")
    with _write_temporary_table(times_table) as table_path:
        write_dataset(
            path, split_recording(data_directory.resolve_path(audio_path), table_path, channel=channel)
        )
    _finalise_export(viewer, path, user_ids)


def evaluate_transcripts(viewer: Viewer, table: bytes, speakers: Collection[str]) -> dict[str, Any]:
    from app.speech.datasets.evaluation_report import evaluate_table, serialise_evaluation

    viewer.require_role(*STAFF_ROLES)
    with _write_temporary_table(table) as path:
        return serialise_evaluation(evaluate_table(path, speakers, scenario=None))


@contextmanager
def _write_temporary_table(table: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        path = Path(temporary_directory) / "The table"  # messages begin with the file's name
        path.write_bytes(table)
        yield path


@dataclass(frozen=True)
class SelectedClip:
    user_id: str
    text: str
    span: Span
    track: int  # 1-based; 0 selects all tracks
    channel: int  # 1-based; 0 selects all channels

    @property
    def pseudonym(self) -> str:
        """A speaker id that is stable across exports, so that a speaker can be held out across data sets."""
        return f"trainee-{hashlib.sha256(self.user_id.encode()).hexdigest()[:8]}"


@dataclass
class ClipSelection:
    clips: dict[Path, list[SelectedClip]] = field(default_factory=dict)
    excluded_counts: Counter[str] = field(default_factory=Counter)  # by reason


@dataclass(frozen=True)
class _SessionAudio:
    stream: Stream
    speech: StreamSpeech
    recognised_utterances: tuple[Utterance, ...]
    placement: Placement | None


def add_session_clips(db: Db, session: TrainingSession, selection: ClipSelection) -> None:
    user_ids_by_participant = {participant.id: participant.user_id for participant in session.participants}
    consenting_ids = {
        participant_id
        for participant_id, user_id in user_ids_by_participant.items()
        if consent.has_consent(db, user_id, "speech_training")
    }
    recordings = list(_iter_session_audio(db, session))
    for audio in recordings:
        # A crewmate's own recording shows when they may also be audible in this one.
        other_recordings = [
            other_audio
            for other_audio in recordings
            if other_audio is not audio and len(user_ids_by_participant) > 1
        ]
        for utterance in (
            candidate for candidate in audio.speech.utterances if candidate.source == "corrected"
        ):
            if utterance.speaker not in user_ids_by_participant:
                selection.excluded_counts["the speaker is not a named trainee"] += 1
            elif utterance.speaker not in consenting_ids:
                selection.excluded_counts["the trainee has not agreed"] += 1
            elif reason := _find_exclusion_reason(utterance, audio, other_recordings):
                selection.excluded_counts[reason] += 1
            else:
                clip = SelectedClip(
                    user_ids_by_participant[str(utterance.speaker)],
                    to_written_form(utterance.text),
                    _get_utterance_span(utterance),
                    *_find_track_and_channel(utterance, audio),
                )
                selection.clips.setdefault(data_directory.resolve_path(str(audio.stream.path)), []).append(
                    clip
                )


def _iter_session_audio(db: Db, session: TrainingSession) -> Iterator[_SessionAudio]:
    layout_entries = placement.load_layout(db, session).recordings
    for recording in streams.list_recordings(db, session.id):
        for stream in (candidate for candidate in recording.streams if candidate.kind == "audio"):
            recording_placement = (
                layout_entries[recording.id].placement if recording.id in layout_entries else None
            )
            yield _SessionAudio(
                stream,
                load_stream_speech(db, stream),
                load_raw_transcript(db, stream).utterances,
                recording_placement,
            )


def _find_exclusion_reason(
    utterance: Utterance, audio: _SessionAudio, other_recordings: list[_SessionAudio]
) -> str | None:
    from app.speech.datasets.parquet import MAX_CLIP_S

    span = _get_utterance_span(utterance)
    if audio.stream.path is None or not data_directory.resolve_path(audio.stream.path).is_file():
        return "the sound has been deleted"
    if span.duration_s > MAX_CLIP_S:
        return f"longer than {MAX_CLIP_S:.0f} s"
    # A correction can hide another speaker's words, so check the recogniser's output too.
    overlaps_other_voice = any(
        other_utterance.voice != utterance.voice
        and span.measure_overlap_s(_get_utterance_span(other_utterance))
        for other_utterance in audio.recognised_utterances
    )
    if (
        overlaps_other_voice
        or _has_other_speaker(audio, span, utterance)
        or any(_may_overlap(utterance, audio, other_audio) for other_audio in other_recordings)
    ):
        return "someone else may be audible"
    return None


def _may_overlap(utterance: Utterance, audio: _SessionAudio, other_audio: _SessionAudio) -> bool:
    if audio.placement is None or other_audio.placement is None or not other_audio.speech.model:
        return True
    return _has_other_speaker(
        other_audio,
        other_audio.placement.invert().map_span(audio.placement.map_span(_get_utterance_span(utterance))),
        utterance,
    )


def _has_other_speaker(audio: _SessionAudio, span: Span, utterance: Utterance) -> bool:
    return any(
        other_utterance.speaker != utterance.speaker
        and span.measure_overlap_s(_get_utterance_span(other_utterance))
        for other_utterance in audio.speech.utterances
    )


def _find_track_and_channel(utterance: Utterance, audio: _SessionAudio) -> tuple[int, int]:
    sources = {voice.label: voice.source for voice in audio.speech.voices}
    label = sources.get(utterance.voice or "", utterance.voice or WHOLE_RECORDING)
    labels = build_source_labels(streams.get_stream_media(audio.stream).channels_per_track)
    return next((track_and_channel for track_and_channel, name in labels.items() if name == label), (0, 0))


def _get_utterance_span(utterance: Utterance) -> Span:
    return Span(utterance.start_s, utterance.end_s)
