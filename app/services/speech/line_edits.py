"""Split and join the lines of a transcript, and undo either."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from app.core.errors import ConflictError, InvalidInputError
from app.core.span import Span
from app.core.utterance import Utterance
from app.services.common import access
from app.services.common.current_user import Viewer
from app.services.common.edits import put_edit, supersede_edit
from app.services.speech import edit_targets
from app.services.speech.corrections import lock_audio_stream, resolve_participant_id
from app.services.speech.transcripts import (
    LINE_EDIT,
    LINE_EDIT_ADAPTER,
    SPEAKER_EDIT,
    StreamSpeech,
    load_stream_speech,
    require_audio_stream,
)
from app.speech.corrections import Correction, LineEdit
from app.speech.lines import list_timed_words
from app.store.database import Db, read_transaction, write_transaction

_BOUNDARY_TOLERANCE_S = 0.05


@dataclass(frozen=True)
class LineEditSummary:
    """A split or a join. Its span, on the stream's clock, covers all its lines."""

    id: str
    kind: Literal["split", "join"]
    span: Span
    excluded_spans: tuple[Span, ...]  # of the simultaneous lines that are no part of it


def split_line(
    viewer: Viewer,
    session_id: str,
    stream_id: str,
    span: Span,
    word_index: int,
    speakers: Sequence[str | None] | None,
) -> LineEditSummary:
    """Split the line at `span` before its word `word_index`. `speakers` has one item for each part."""
    with write_transaction() as db:
        session_access, stream = lock_audio_stream(db, viewer, session_id, stream_id)
        speech = load_stream_speech(db, stream)
        line = _require_line(speech, span)
        words = list_timed_words(line)
        if not 0 < word_index < len(words):
            raise InvalidInputError(
                f"word_index={word_index} must be at least 1 and below the line's word count, {len(words)}."
            )
        split_s = (words[word_index - 1].end_s + words[word_index].start_s) / 2
        return _store_line_edit(db, session_access, speech, [line], split_s, speakers)


def join_lines(
    viewer: Viewer,
    session_id: str,
    stream_id: str,
    spans: Sequence[Span],
    speakers: Sequence[str | None] | None,
) -> LineEditSummary:
    """Join the lines at `spans`. `speakers` has one item, for the joined line."""
    with write_transaction() as db:
        session_access, stream = lock_audio_stream(db, viewer, session_id, stream_id)
        speech = load_stream_speech(db, stream)
        lines = [_require_line(speech, span) for span in spans]
        if len(set(lines)) < len(lines):
            raise InvalidInputError("Choose two different lines to join.")
        if len(sources := {edit_targets.find_source(speech, line) for line in lines}) > 1:
            raise InvalidInputError(f"Lines from {' and '.join(sorted(sources))} cannot be joined.")
        return _store_line_edit(db, session_access, speech, lines, None, speakers)


def list_line_edits(viewer: Viewer, session_id: str, stream_id: str) -> list[LineEditSummary]:
    with read_transaction() as db:
        access.require_view_access(db, viewer, session_id)
        stream = require_audio_stream(db, session_id, stream_id)
        return [_build_summary(edit) for _, edit in edit_targets.iter_line_edits(db, session_id, stream.id)]


def undo_line_edit(viewer: Viewer, session_id: str, stream_id: str, edit_id: str) -> None:
    """Later speaker corrections of its lines are deleted too, since they would split the line again."""
    with write_transaction() as db:
        session_access, stream = lock_audio_stream(db, viewer, session_id, stream_id)
        for row, line_edit in edit_targets.iter_line_edits(db, session_id, stream.id):
            if line_edit.id != edit_id:
                continue
            supersede_edit(db, session_access, LINE_EDIT, row.anchor)
            for other, _ in edit_targets.iter_corrections(db, session_id, stream.id, SPEAKER_EDIT, line_edit):
                if other.created_utc_s > row.created_utc_s:
                    supersede_edit(db, session_access, SPEAKER_EDIT, other.anchor)


def _require_line(speech: StreamSpeech, span: Span) -> Utterance:
    """A repeated or stale request must not match the longer part of the line that it already split."""
    line = edit_targets.find_line(edit_targets.list_lines(speech), span)
    if line and max(abs(line.start_s - span.start_s), abs(line.end_s - span.end_s)) <= _BOUNDARY_TOLERANCE_S:
        return line
    raise ConflictError(
        f"No line runs from {span.start_s:.1f} s to {span.end_s:.1f} s. The transcript may have changed."
    )


def _store_line_edit(
    db: Db,
    session_access: access.SessionAccess,
    speech: StreamSpeech,
    lines: Sequence[Utterance],
    split_s: float | None,
    speakers: Sequence[str | None] | None,
) -> LineEditSummary:
    """A part that has no speaker before or after the edit stays free to take its voice's name later."""
    for speaker in speakers or ():
        resolve_participant_id(session_access, speaker)
    span = Span(min(line.start_s for line in lines), max(line.end_s for line in lines))
    source = edit_targets.find_source(speech, lines[0])
    part_spans = [span] if split_s is None else [Span(span.start_s, split_s), Span(split_s, span.end_s)]
    corrections = tuple(
        Correction(part_span, source, speaker)
        for part_span, speaker in zip(part_spans, speakers or (), strict=False)
        if speaker or any(line.speaker for line in lines)
    )
    excluded_spans = edit_targets.list_other_spans(speech, source, span, lines)
    edit = LineEdit(uuid4().hex, span, source, split_s, excluded_spans, corrections)
    body = LINE_EDIT_ADAPTER.dump_python(edit, mode="json")
    put_edit(db, session_access, LINE_EDIT, edit.id, body, stream_id=speech.stream_id)
    return _build_summary(edit)


def _build_summary(edit: LineEdit) -> LineEditSummary:
    return LineEditSummary(
        edit.id, "join" if edit.split_s is None else "split", edit.span, edit.excluded_spans
    )
