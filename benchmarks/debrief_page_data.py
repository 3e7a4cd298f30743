"""Populate a data directory for `benchmarks.debrief_page`, running the workers' jobs in this process.

The transcript is taken from the script, because speech recognition does not affect the page's speed.
"""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

from sqlalchemy import delete, insert, select

from app.clock.offset_and_drift import SyncPoint
from app.services.common.current_user import Viewer
from app.services.physiology.analysis import analyse_participant
from app.services.recordings import files, placement, uploads
from app.services.recordings.imports import import_file
from app.services.sessions import sessions
from app.services.sessions.crew import CrewMemberRequest
from app.services.speech import corrections
from app.services.speech.transcription import TRANSCRIPT_ADAPTER
from app.speech.transcript import WHOLE_RECORDING, AudioSource, Transcript, Voice, ignore_progress
from app.store import data_directory
from app.store.database import write_transaction
from app.store.tables.base import generate_id
from app.store.tables.jobs import Job
from app.store.tables.recordings import Result
from app.store.tables.sessions import Participant, TrainingSession
from tests.support.flights import DEMO, PROFILE
from tests.support.synthetic.session import SyntheticSession, write_session


def _write_looped_audio(directory: Path, hours: float) -> Path:
    source_path, looped_path = directory / "once.m4a", directory / "cockpit.m4a"
    ffmpeg = ["ffmpeg", "-y", "-v", "error"]
    subprocess.run(
        [*ffmpeg, "-i", DEMO / "cockpit.opus", "-ac", "1", "-ar", "16000", "-b:a", "48k", source_path],
        check=True,
    )
    subprocess.run(
        [
            *ffmpeg,
            "-stream_loop",
            "-1",
            "-i",
            source_path,
            "-t",
            str(hours * 3600),
            "-c",
            "copy",
            "-movflags",
            "+faststart",
            looped_path,
        ],
        check=True,
    )
    return looped_path


def import_recording(
    viewer: Viewer, session_id: str, path: Path, owner: files.FileOwner | None = None
) -> files.RecordingInfo:
    # Extra line breaks give the second pilot's copy of a text file a different hash.
    padding = b"\n" * len(files.list_files(viewer, session_id)) if owner else b""
    file = uploads.store_upload(viewer, session_id, path.name, [path.read_bytes(), padding], owner=owner)
    import_file.handler(file.id, ignore_progress)
    return files.list_files(viewer, session_id)[-1].recordings[0]


def _store_transcript(session_id: str, stream_id: str, synthetic_session: SyntheticSession) -> list[str]:
    labels = {speaker: f"voice {n}" for n, speaker in enumerate(("trainee", "other"), start=1)}
    utterances = tuple(
        replace(utterance, voice=labels[str(utterance.speaker)], speaker=None)
        for utterance in synthetic_session.utterances
    )
    voices = tuple(Voice(label, WHOLE_RECORDING) for label in labels.values())
    transcript = Transcript(
        utterances,
        (synthetic_session.span,),
        "script",
        (AudioSource(WHOLE_RECORDING, 1, 0, (synthetic_session.span,)),),
        voices,
    )
    with write_transaction() as db:
        body = TRANSCRIPT_ADAPTER.dump_json(transcript).decode()
        db.add(Result(session_id=session_id, stream_id=stream_id, kind="transcript", body=body))
    return list(labels.values())


def _store_playable(session_id: str, stream_id: str, audio: Path) -> None:
    """Store `audio` without transcoding: it is already in the worker's output format."""
    path = f"{data_directory.get_session_directory(session_id)}/{audio.name}"
    shutil.copy(audio, data_directory.resolve_path(path))
    with write_transaction() as db:
        db.add(Result(session_id=session_id, stream_id=stream_id, kind="playable", path=path))


def create_two_pilot_session(viewer: Viewer, directory: Path, hours: float) -> str:
    seats = [
        CrewMemberRequest(name="Trainee A"),
        CrewMemberRequest(name="Trainee B", seat="left", role="flying"),
    ]
    session = sessions.create_session(
        viewer, seats=seats, title=f"{hours:g} hours", scenario="busan", synthetic=True
    )
    crew = sorted(session.crew, key=lambda member: member.name)
    synthetic_session = write_session(directory, hours=hours)
    audio_path = _write_looped_audio(directory, hours)
    log, audio_recording = (
        import_recording(viewer, session.id, synthetic_session.log),
        import_recording(viewer, session.id, audio_path),
    )
    placement.pair_recordings(viewer, session.id, audio_recording.id, log.id, [SyncPoint(0.0, 0.0)])
    stream_id = audio_recording.streams[0].id
    _store_playable(session.id, stream_id, audio_path)
    for member, voice in zip(crew, _store_transcript(session.id, stream_id, synthetic_session), strict=True):
        corrections.assign_voice_speaker(viewer, session.id, stream_id, voice, member.id)
        for path in (PROFILE, synthetic_session.sensor):
            import_recording(viewer, session.id, path, files.FileOwner(member.id, consent=True))
        analyse_participant.handler(member.id, ignore_progress)
    with write_transaction() as db:
        db.execute(delete(Job).filter_by(session_id=session.id))
    return session.id


def copy_session_rows(session_id: str, count: int) -> None:
    """Insert `count` older copies of session `session_id`, with the same crew and no files."""
    with write_transaction() as db:
        template_row = db.execute(select(TrainingSession.__table__).filter_by(id=session_id)).mappings().one()
        crew = db.execute(select(Participant.__table__).filter_by(session_id=session_id)).mappings().all()
        rows = [
            {
                **template_row,
                "id": generate_id(),
                "title": f"Session {n}",
                "created_utc_s": template_row["created_utc_s"] - 3600 * n,
            }
            for n in range(1, count + 1)
        ]
        db.execute(insert(TrainingSession), rows)
        db.execute(
            insert(Participant),
            [{**p, "id": generate_id(), "session_id": row["id"]} for row in rows for p in crew],
        )
