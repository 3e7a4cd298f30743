"""Routes for transcripts, transcript corrections and media files."""

from types import NoneType
from typing import Annotated, Self

from fastapi import APIRouter, Path
from fastapi.responses import FileResponse
from pydantic import Field, StringConstraints, model_validator

from app.api.downloads import GrowingFileResponse
from app.api.schemas import CurrentUser, RequestModel
from app.core.span import Span
from app.debrief.matching.voice_proposals import VoiceProposal
from app.services.debrief import voice_proposals
from app.services.speech import corrections, line_edits, transcripts
from app.speech.corrections import Addition

router = APIRouter(tags=["speech"])

Seconds = Annotated[float, Field(ge=-1, le=1e6)]
Label = Annotated[str, Field(min_length=1, max_length=64)]
AdditionId = Annotated[str, Path(pattern=r"^[\w-]{1,64}$")]
_STREAM_PATH = "/sessions/{session_id}/speech/{stream_id}"
_MEDIA_TYPES = {".mp4": "video/mp4", ".m4a": "audio/mp4", ".wav": "audio/wav"}


class AudioSpanRequest(RequestModel):
    """A span on the recording's own clock."""

    start_s: Seconds
    end_s: Seconds

    @model_validator(mode="after")
    def _validate_time_order(self) -> Self:
        if self.end_s <= self.start_s:
            raise ValueError(f"end_s={self.end_s} must be after start_s={self.start_s}")
        return self

    @property
    def span(self) -> Span:
        return Span(self.start_s, self.end_s)


class SpanRequest(AudioSpanRequest):
    """A span on the recording's own clock.

    `voice` distinguishes simultaneous speakers on separate channels.
    """

    voice: Label | None = None


class AdditionRequest(AudioSpanRequest):
    text: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=corrections.MAX_TEXT_CHARACTERS),
    ]
    speaker: Label | None = None


class TextCorrectionRequest(SpanRequest):
    text: str = Field(max_length=corrections.MAX_TEXT_CHARACTERS)


class SpeakerCorrectionRequest(SpanRequest):
    speaker: Label | None


class LineSplitRequest(AudioSpanRequest):
    """The span of a line. Its second part begins at `word_index`, counted from 0."""

    word_index: int = Field(ge=1, le=corrections.MAX_TEXT_CHARACTERS)
    speakers: tuple[Label | None, Label | None] | None = None


class LineJoinRequest(RequestModel):
    """The spans of two lines. Without `speaker`, the result keeps a speaker that both have."""

    lines: list[AudioSpanRequest] = Field(min_length=2, max_length=2)
    speaker: Label | None = None


class VoiceSpeakerRequest(RequestModel):
    voice: Label
    speaker: Label | None


@router.get("/sessions/{session_id}/speech")
def list_speech(viewer: CurrentUser, session_id: str) -> list[transcripts.StreamSpeech]:
    """List each audio stream's corrected utterances and voices, on the recording's own clock."""
    return transcripts.list_speech(viewer, session_id)


@router.put(f"{_STREAM_PATH}/text", status_code=204)
def correct_text(viewer: CurrentUser, session_id: str, stream_id: str, body: TextCorrectionRequest) -> None:
    """Replace, add or (if `text` is empty) remove recognised text. The evidence is recomputed."""
    corrections.correct_text(viewer, session_id, stream_id, body.span, body.text, body.voice)


@router.put(f"{_STREAM_PATH}/additions/{{addition_id}}", status_code=204)
def put_addition(
    viewer: CurrentUser, session_id: str, stream_id: str, addition_id: AdditionId, body: AdditionRequest
) -> None:
    """Add an utterance that was missed, or replace the one with this id. Overlapping speech is unchanged."""
    addition = Addition(addition_id, body.span, " ".join(body.text.split()), body.speaker)
    corrections.put_addition(viewer, session_id, stream_id, addition)


@router.delete(f"{_STREAM_PATH}/additions/{{addition_id}}", status_code=204)
def delete_addition(viewer: CurrentUser, session_id: str, stream_id: str, addition_id: AdditionId) -> None:
    corrections.delete_addition(viewer, session_id, stream_id, addition_id)


@router.put(f"{_STREAM_PATH}/speaker", status_code=204)
def correct_speaker(
    viewer: CurrentUser, session_id: str, stream_id: str, body: SpeakerCorrectionRequest
) -> None:
    """Set `speaker` to a participant id, "other" (a scripted pilot, the tower), or null for "crew"."""
    corrections.correct_speaker(viewer, session_id, stream_id, body.span, body.speaker, body.voice)


@router.post(f"{_STREAM_PATH}/undo", status_code=204)
def undo_corrections(viewer: CurrentUser, session_id: str, stream_id: str, body: SpanRequest) -> None:
    corrections.undo_corrections(viewer, session_id, stream_id, body.span, body.voice)


@router.post(f"{_STREAM_PATH}/split")
def split_line(
    viewer: CurrentUser, session_id: str, stream_id: str, body: LineSplitRequest
) -> line_edits.LineEditSummary:
    """Split a line before one of its words. `speakers` sets the speaker of each part."""
    return line_edits.split_line(viewer, session_id, stream_id, body.span, body.word_index, body.speakers)


@router.post(f"{_STREAM_PATH}/join")
def join_lines(
    viewer: CurrentUser, session_id: str, stream_id: str, body: LineJoinRequest
) -> line_edits.LineEditSummary:
    """Join two lines of one channel. Any other line between them is unchanged."""
    spans = [line.span for line in body.lines]
    speakers = [body.speaker] if "speaker" in body.model_fields_set else None
    return line_edits.join_lines(viewer, session_id, stream_id, spans, speakers)


@router.get(f"{_STREAM_PATH}/line-edits")
def list_line_edits(viewer: CurrentUser, session_id: str, stream_id: str) -> list[line_edits.LineEditSummary]:
    """List the splits and joins, oldest first."""
    return line_edits.list_line_edits(viewer, session_id, stream_id)


@router.delete(f"{_STREAM_PATH}/line-edits/{{edit_id}}", status_code=204)
def undo_line_edit(viewer: CurrentUser, session_id: str, stream_id: str, edit_id: str) -> None:
    """Undo a split or a join, with the speakers that were given to its lines."""
    line_edits.undo_line_edit(viewer, session_id, stream_id, edit_id)


@router.get("/sessions/{session_id}/voice-proposals")
def list_voice_proposals(viewer: CurrentUser, session_id: str) -> list[VoiceProposal]:
    """Propose who each voice is, from its words. Nothing is named until `PUT .../voices` is called."""
    return voice_proposals.list_voice_proposals(viewer, session_id)


@router.put(f"{_STREAM_PATH}/voices", status_code=204, name="name_voice")
def assign_voice_speaker(
    viewer: CurrentUser, session_id: str, stream_id: str, body: VoiceSpeakerRequest
) -> None:
    """Assign `speaker` to a voice ("voice 1"), headset ("channel 2", "track 3") or file ("recording")."""
    corrections.assign_voice_speaker(viewer, session_id, stream_id, body.voice, body.speaker)


@router.post(f"{_STREAM_PATH}/rerun", status_code=202, response_model=NoneType, name="transcribe_again")
def rerun_transcription(viewer: CurrentUser, session_id: str, stream_id: str) -> None:
    """Transcribe the stream again. Corrections and speaker assignments are retained."""
    corrections.queue_retranscription(viewer, session_id, stream_id)


@router.get("/sessions/{session_id}/media/{stream_id}", response_class=FileResponse)
def get_media(viewer: CurrentUser, session_id: str, stream_id: str) -> FileResponse:
    """Return the mix of all tracks, on the transcript's clock. The `Range` header is supported."""
    path = transcripts.get_media_path(viewer, session_id, stream_id)
    return GrowingFileResponse(path, media_type=_MEDIA_TYPES[path.suffix])
