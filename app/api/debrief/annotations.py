"""Routes for markers, observations, notes and rulings. Times named `t_s` are on the debrief's clock."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import Field

from app.api.schemas import CurrentUser, RequestModel
from app.debrief.flight import MarkerKind, Observation, Polarity, Ruling
from app.services.accounts import sign_in_links
from app.services.debrief import annotations, rulings

router = APIRouter(prefix="/sessions/{session_id}", tags=["annotations"])

ClientGeneratedId = Annotated[
    str, Path(pattern=r"^[A-Za-z0-9_-]{1,64}$", description="Any id that you choose.")
]
Seconds = Annotated[float, Field(ge=-4e9, le=4e9)]
ShortText = Annotated[str, Field(max_length=200)]
LongText = Annotated[str, Field(max_length=2000)]
BehaviorIds = Annotated[tuple[ShortText, ...], Field(max_length=200)]
EvidenceKeys = Annotated[list[ShortText], Field(max_length=500)]


class MarkerRequest(RequestModel):
    """Set `utc_s` (Unix time) for a marker that is created in real time, and `t_s` otherwise."""

    kind: MarkerKind
    utc_s: Annotated[float, Field(ge=6e8, le=8e9)] | None = None
    t_s: Seconds | None = None
    participant_id: ShortText | None = None
    name: ShortText = ""
    note: LongText = ""


class TimeRequest(RequestModel):
    t_s: Seconds


class NoteRequest(TimeRequest):
    text: LongText


class ObservationRequest(NoteRequest):
    obs: BehaviorIds = ()
    bearing: Polarity = "neutral"
    participant_id: ShortText | None = None


class RulingRequest(RequestModel):
    """`reclassify` takes any of `obs`, `bearing` and `participant_id`; `decide` takes `outcome`.

    With `found_verdict`, the ruling is refused with 409 unless that is still the item's verdict: its own
    `found_verdict`, or else its `outcome`, or else its `bearing`.
    """

    key: ShortText
    action: Literal["accept", "reject", "reclassify", "decide"]
    note: LongText = ""
    obs: BehaviorIds | None = None
    bearing: Polarity | None = None
    participant_id: ShortText | None = None
    outcome: ShortText | None = None
    found_verdict: ShortText | None = None


class AgendaRequest(RequestModel):
    order: EvidenceKeys
    dropped: EvidenceKeys


class PhysiologySharingRequest(RequestModel):
    shows_physiology: bool


@router.get("/markers")
def list_markers(viewer: CurrentUser, session_id: str) -> annotations.MarkerBoard:
    return annotations.get_marker_board(viewer, session_id)


@router.put("/markers/{marker_id}", status_code=204)
def put_marker(
    viewer: CurrentUser, session_id: str, marker_id: ClientGeneratedId, body: MarkerRequest
) -> None:
    annotations.put_marker(viewer, session_id, marker_id, annotations.NewMarker(**dict(body)))


@router.put("/markers/{marker_id}/time", status_code=204)
def move_marker(
    viewer: CurrentUser, session_id: str, marker_id: ClientGeneratedId, body: TimeRequest
) -> None:
    annotations.move_marker(viewer, session_id, marker_id, body.t_s)


@router.post("/markers/{marker_id}/line-up", status_code=204, name="line_up_markers")
def align_markers(
    viewer: CurrentUser, session_id: str, marker_id: ClientGeneratedId, body: TimeRequest
) -> None:
    """Shift every marker created in the simulator by the offset that moves `marker_id` to `t_s`."""
    annotations.align_markers(viewer, session_id, marker_id, body.t_s)


@router.delete("/markers/{marker_id}", status_code=204)
def delete_marker(viewer: CurrentUser, session_id: str, marker_id: ClientGeneratedId) -> None:
    annotations.delete_annotation(viewer, session_id, "marker", marker_id)


@router.put("/observations/{observation_id}", status_code=204)
def put_observation(
    viewer: CurrentUser, session_id: str, observation_id: ClientGeneratedId, body: ObservationRequest
) -> None:
    annotations.put_observation(viewer, session_id, Observation(observation_id, **dict(body)))


@router.delete("/observations/{observation_id}", status_code=204)
def delete_observation(viewer: CurrentUser, session_id: str, observation_id: ClientGeneratedId) -> None:
    annotations.delete_annotation(viewer, session_id, "observation", observation_id)


@router.get("/notes")
def list_notes(viewer: CurrentUser, session_id: str) -> list[annotations.PrivateNote]:
    """List the caller's private notes."""
    return annotations.list_notes(viewer, session_id)


@router.put("/notes/{note_id}", status_code=204)
def put_note(viewer: CurrentUser, session_id: str, note_id: ClientGeneratedId, body: NoteRequest) -> None:
    annotations.put_note(viewer, session_id, annotations.PrivateNote(note_id, body.t_s, body.text))


@router.delete("/notes/{note_id}", status_code=204)
def delete_note(viewer: CurrentUser, session_id: str, note_id: ClientGeneratedId) -> None:
    annotations.delete_annotation(viewer, session_id, "note", note_id)


@router.post("/rulings", status_code=204, name="rule")
def add_rulings(
    viewer: CurrentUser, session_id: str, body: Annotated[list[RulingRequest], Field(max_length=100)]
) -> None:
    rulings.add_rulings(viewer, session_id, [Ruling(**dict(ruling)) for ruling in body])


@router.delete("/rulings", status_code=204)
def undo_rulings(viewer: CurrentUser, session_id: str, key: Annotated[str, Query(max_length=200)]) -> None:
    rulings.undo_rulings(viewer, session_id, key)


@router.put("/agenda", status_code=204)
def set_agenda(viewer: CurrentUser, session_id: str, body: AgendaRequest) -> None:
    """Set the evidence keys to put first or add (`order`) and to exclude (`dropped`).

    Two empty lists restore the suggested agenda.
    """
    rulings.set_agenda(viewer, session_id, body.order, body.dropped)


@router.put("/crew/{participant_id}/sharing", status_code=204, name="share_physiology")
def set_physiology_sharing(
    viewer: CurrentUser, session_id: str, participant_id: str, body: PhysiologySharingRequest
) -> None:
    """Set whether the caller's physiology is visible on the shared screen."""
    rulings.set_physiology_sharing(viewer, session_id, participant_id, is_shared=body.shows_physiology)


@router.post("/tablet-link", name="make_tablet_link")
def create_tablet_link(viewer: CurrentUser, session_id: str) -> sign_in_links.TabletLink:
    """Create a one-time link, valid for five minutes, that signs a tablet in as the caller."""
    return sign_in_links.create_tablet_link(viewer, session_id)
