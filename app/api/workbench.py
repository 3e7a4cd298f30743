"""Routes for load labels and the model workbench."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api.physiology import PARTICIPANT_PATH, UtcSpanRequest
from app.api.raw_bodies import RAW_BODY_SPEC, read_request_body, receive_upload
from app.api.schemas import CurrentUser, RequestModel
from app.physio.result import LoadLevel
from app.services.physiology import model_versions
from app.services.workbench import load_labels, model_runs
from app.workload.training.model_file import MAX_FILE_BYTES

router = APIRouter(tags=["workload"])

Identifier = Annotated[str, Field(max_length=60, pattern=r"^[\w-]+$")]
SignalName = Literal["heart", "skin", "eeg", "task"]


class LoadLabelRequest(UtcSpanRequest):
    label: LoadLevel | None = None
    tlx: float | None = Field(None, ge=0, le=100, description="The trainee's overall NASA-TLX score")


class ModelComparisonRequest(RequestModel):
    labels: Literal["phase", "calibration", "instructor", "clusters"]
    signals: list[SignalName] = Field(["heart", "skin", "eeg"], max_length=4)
    models: list[Identifier] = Field([], max_length=20, description="With none, all but the LSTMs")
    search: bool = Field(False, description="Search feature subsets and settings inside each fold")
    phases: dict[Identifier, LoadLevel] = Field({}, max_length=200, description="For labels by phase")


class SaveModelVersionRequest(RequestModel):
    model: Identifier


class ModelActivationRequest(RequestModel):
    version_id: Identifier | None = Field(description="null for the default model")


@router.get(f"{PARTICIPANT_PATH}/load-labels")
def list_labels(viewer: CurrentUser, session_id: str, participant_id: str) -> list[load_labels.LoadLabel]:
    return load_labels.list_labels(viewer, session_id, participant_id)


@router.post(f"{PARTICIPANT_PATH}/load-labels", status_code=201)
def add_label(
    viewer: CurrentUser, session_id: str, participant_id: str, body: LoadLabelRequest
) -> load_labels.LoadLabel:
    return load_labels.add_label(viewer, session_id, participant_id, **dict(body))


@router.delete(f"{PARTICIPANT_PATH}/load-labels/{{label_id}}", status_code=204)
def remove_label(viewer: CurrentUser, session_id: str, participant_id: str, label_id: str) -> None:
    load_labels.remove_label(viewer, session_id, participant_id, label_id)


@router.post("/workload/runs", status_code=201, name="compare_on_sessions")
def start_session_comparison(viewer: CurrentUser, body: ModelComparisonRequest) -> model_runs.ModelRunInfo:
    """Queue a model comparison on the sessions that the caller instructs."""
    return model_runs.get_run(
        viewer, model_runs.start_comparison(viewer, model_runs.ComparisonRequest(**dict(body)))
    )


@router.post("/workload/archives", status_code=201, openapi_extra=RAW_BODY_SPEC, name="compare_on_archive")
async def start_archive_comparison(
    viewer: CurrentUser,
    request: Request,
    name: Annotated[str, Query(max_length=200, pattern=r"^[^\x00-\x1f]+$")] = "upload.zip",
    labels: Literal["manifest", "clusters"] = "manifest",
    signals: Annotated[list[SignalName] | None, Query(max_length=4)] = None,
    models: Annotated[list[Identifier] | None, Query(max_length=20)] = None,
    search: bool = False,
) -> model_runs.ModelRunInfo:
    """Queue a model comparison on the body, a zip of manifest.csv and its recordings.

    The archive is deleted after it has been read.
    """
    run_request = model_runs.ComparisonRequest(
        labels, list(signals or ("heart", "skin", "eeg")), models or [], search, archive=name
    )
    run_id = await receive_upload(request, name, partial(model_runs.start_comparison, viewer, run_request))
    return await run_in_threadpool(model_runs.get_run, viewer, run_id)


@router.get("/workload/runs")
def list_runs(viewer: CurrentUser) -> list[model_runs.ModelRunInfo]:
    return model_runs.list_runs(viewer)


@router.get("/workload/runs/{run_id}")
def get_run(viewer: CurrentUser, run_id: str) -> model_runs.ModelRunInfo:
    return model_runs.get_run(viewer, run_id)


@router.delete("/workload/runs/{run_id}", status_code=204)
def delete_run(viewer: CurrentUser, run_id: str) -> None:
    model_runs.delete_run(viewer, run_id)


@router.post("/workload/runs/{run_id}/versions", status_code=201, name="keep_model")
def save_model_version(
    viewer: CurrentUser, run_id: str, body: SaveModelVersionRequest
) -> model_versions.ModelVersionInfo:
    return model_runs.save_model_version(viewer, run_id, body.model)


@router.get("/workload/versions")
def list_versions(viewer: CurrentUser) -> list[model_versions.ModelVersionInfo]:
    return model_versions.list_versions(viewer)


@router.post("/workload/versions", status_code=201, openapi_extra=RAW_BODY_SPEC)
async def import_version(viewer: CurrentUser, request: Request) -> model_versions.ModelVersionInfo:
    """Import the body, a file from `crosscheck workload train`, as a model version."""
    return await run_in_threadpool(
        model_versions.import_version, viewer, await read_request_body(request, MAX_FILE_BYTES)
    )


@router.put("/workload/active", status_code=204, name="activate")
def activate_model_version(viewer: CurrentUser, body: ModelActivationRequest) -> None:
    """Activate `version_id`. The caller must be an administrator or the head of training."""
    model_versions.activate_version(viewer, body.version_id)
