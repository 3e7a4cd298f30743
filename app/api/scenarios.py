"""Routes for scenarios and the competency framework."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.api.schemas import CurrentUser, RequestModel
from app.services.debrief import scenario_preview
from app.services.scenarios import editing as library
from app.services.scenarios.builder import drafts
from app.services.scenarios.builder.choices import LessonChoices
from app.services.scenarios.builder.merge import LessonMerge

router = APIRouter(tags=["scenarios"])

MAX_VERSION = 1_000_000


class ScenarioDraftRequest(RequestModel):
    text: str = Field(max_length=1_000_000, description="The scenario's YAML.")


class SaveScenarioRequest(ScenarioDraftRequest):
    based_on: int | None = Field(
        None, ge=1, le=MAX_VERSION, description="The latest version, when the name is already in use."
    )


class LessonChoicesRequest(ScenarioDraftRequest):
    choices: LessonChoices | None = Field(None, description="By default, those that `text` holds.")


class LessonDraftRequest(LessonChoicesRequest):
    as_new: bool = Field(
        False, description="Name it after its title, as a copy. Implied by a built-in `text`."
    )


class LessonMergeRequest(LessonChoicesRequest):
    latest_text: str = Field(max_length=1_000_000, description="The YAML that another user saved since.")


class ScenarioJsonSchema(BaseModel, extra="allow"):
    """The JSON Schema of a scenario file. Other JSON Schema keywords may be present."""

    title: str
    type: str
    properties: dict[str, dict[str, Any]]
    required: list[str]
    definitions: dict[str, dict[str, Any]] = Field(alias="$defs")


class ReplaceFrameworkRequest(RequestModel):
    text: str = Field(max_length=1_000_000, description="The framework's CSV.")
    name: str = Field("The framework", max_length=255, description="Of the file, for error messages.")


@router.get("/scenarios")
def list_scenarios(viewer: CurrentUser) -> list[library.ScenarioSummary]:
    return library.list_scenarios(viewer)


@router.post("/scenarios", status_code=201)
def save_scenario(viewer: CurrentUser, body: SaveScenarioRequest) -> library.ScenarioText:
    """Save a new version under the name in `text`. Existing sessions keep their version."""
    return library.save_scenario(viewer, body.text, based_on=body.based_on)


@router.get("/scenarios/{name}")
def get_scenario(
    viewer: CurrentUser, name: str, version: Annotated[int | None, Query(ge=1, le=MAX_VERSION)] = None
) -> library.ScenarioText:
    return library.get_scenario(viewer, name, version)


@router.get("/scenario-schema", response_model=ScenarioJsonSchema)
def get_scenario_schema(viewer: CurrentUser) -> dict[str, Any]:
    return library.get_scenario_schema(viewer)


@router.post("/scenario-checks")
def check_scenario(viewer: CurrentUser, body: ScenarioDraftRequest) -> library.ScenarioValidationResult:
    """List the validation errors in `text` by line, without saving it."""
    return library.validate_scenario(viewer, body.text)


@router.post("/lesson-drafts")
def build_lesson_draft(viewer: CurrentUser, body: LessonDraftRequest) -> drafts.LessonDraft:
    """Write `choices` into `text`, without saving. The text of a built-in scenario starts a new lesson."""
    return drafts.build_draft(viewer, body.text, body.choices, as_new=body.as_new)


@router.post("/lesson-merges")
def merge_lesson_draft(viewer: CurrentUser, body: LessonMergeRequest) -> LessonMerge:
    """Apply the changes that `choices` makes in `text` to the choices of `latest_text`, without saving."""
    return drafts.merge_draft(viewer, body.text, body.choices, body.latest_text)


@router.post("/sessions/{session_id}/scenario-trials", name="try_scenario")
def preview_scenario(
    viewer: CurrentUser, session_id: str, body: ScenarioDraftRequest
) -> scenario_preview.ScenarioPreview:
    """Judge a recorded session with the draft scenario in `text`, without saving anything."""
    return scenario_preview.preview_scenario(viewer, session_id, body.text)


@router.get("/framework")
def get_framework(viewer: CurrentUser) -> library.FrameworkText:
    return library.get_framework(viewer)


@router.put("/framework")
def replace_framework(viewer: CurrentUser, body: ReplaceFrameworkRequest) -> library.FrameworkText:
    return library.replace_framework(viewer, body.text, name=body.name)


@router.delete("/framework")
def restore_default_framework(viewer: CurrentUser) -> library.FrameworkText:
    return library.replace_framework(viewer, None)
