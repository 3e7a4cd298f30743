"""Routes that export speech training data sets and score transcripts."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import FileResponse

from app.api.raw_bodies import RAW_BODY_SPEC, read_request_body
from app.api.schemas import CurrentUser
from app.api.speech.evaluation_schemas import SpeechEvaluationResponse
from app.services.speech import datasets

router = APIRouter(tags=["speech training"])

MAX_TABLE_BYTES = 2 * 1024**2
PARQUET_MEDIA_TYPE = "application/vnd.apache.parquet"


class ParquetResponse(FileResponse):
    media_type = PARQUET_MEDIA_TYPE


async def _read_table_body(request: Request) -> bytes:
    return await read_request_body(request, MAX_TABLE_BYTES)


def _create_temporary_path() -> Iterator[Path]:
    """Yield a path in a temporary directory that is deleted after the response is sent."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        yield Path(temporary_directory) / "speech.parquet"


TableBody = Annotated[bytes, Depends(_read_table_body)]
TemporaryPath = Annotated[Path, Depends(_create_temporary_path)]


@router.get("/speech/dataset", response_class=ParquetResponse)
def export_corrections(
    viewer: CurrentUser, path: TemporaryPath, session_id: str | None = None
) -> FileResponse:
    """Export the corrected utterances of trainees who consent to speech training.

    Without `session_id`, all sessions are included.
    """
    datasets.export_corrections(viewer, path, session_id)
    return FileResponse(path, filename=path.name, media_type=PARQUET_MEDIA_TYPE)


@router.post(
    "/sessions/{session_id}/speech/{stream_id}/dataset",
    response_class=ParquetResponse,
    openapi_extra=RAW_BODY_SPEC,
    name="cut_recording",
)
def export_recording_clips(
    viewer: CurrentUser,
    session_id: str,
    stream_id: str,
    times: TableBody,
    path: TemporaryPath,
    channel: Annotated[int | None, Query(ge=1, le=1_000)] = None,
) -> FileResponse:
    """Split the stream into clips by the body, a table with the columns start, end, text and speaker.

    Every crew member must have consented to speech training.
    """
    datasets.export_stream_clips(viewer, session_id, stream_id, times, path, channel)
    return FileResponse(path, filename=path.name, media_type=PARQUET_MEDIA_TYPE)


@router.post("/speech/evaluation", response_model=SpeechEvaluationResponse, openapi_extra=RAW_BODY_SPEC)
def evaluate_transcripts(
    viewer: CurrentUser, table: TableBody, speaker: Annotated[list[str] | None, Query(max_length=100)] = None
) -> dict[str, Any]:
    """Score the body, a table with a `reference` column and one column for each system's transcripts."""
    return datasets.evaluate_transcripts(viewer, table, speaker or ())
