"""Write markers, observations and private notes. The client supplies each id, so writes are idempotent."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from app.core.errors import InvalidInputError, NotFoundError
from app.debrief.flight import MarkerKind, Observation
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.common.edits import list_current_edits, put_edit, supersede_edit
from app.services.debrief.annotation_loader import SUBJECT_REMOVED_KEY, FlightTimeConverter
from app.services.debrief.queries import get_debrief
from app.services.recordings.time_anchors import refresh_anchors
from app.services.scenarios.queries import load_session_framework, load_session_scenario
from app.services.sessions import sessions
from app.services.sessions.crew import CrewMember
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.base import Json

CLOCK_TOLERANCE_S = 300.0


@dataclass(frozen=True)
class NewMarker:
    """A marker to store. Set `utc_s` for a live marker, or `t_s` (debrief clock) for one added later."""

    kind: MarkerKind
    utc_s: float | None = None
    t_s: float | None = None
    participant_id: str | None = None
    name: str = ""
    note: str = ""


@dataclass(frozen=True)
class StoredMarker:
    id: str
    kind: MarkerKind
    utc_s: float
    participant_id: str | None
    name: str
    note: str
    in_simulator: bool


@dataclass(frozen=True)
class MarkerBoard:
    """The payload of the tablet page. `cues` are the marker names that the scenario references."""

    now_utc_s: float
    zone: str
    crew: tuple[CrewMember, ...]
    cues: tuple[str, ...]
    markers: tuple[StoredMarker, ...]


@dataclass(frozen=True)
class PrivateNote:
    id: str
    t_s: float
    text: str


def load_markers(db: Db, session_id: str) -> tuple[StoredMarker, ...]:
    return tuple(
        StoredMarker(
            id=edit.anchor,
            utc_s=edit.body["when"]["utc_s"],
            participant_id=edit.participant_id,
            **{name: edit.body[name] for name in ("kind", "name", "note", "in_simulator")},
        )
        for edit in list_current_edits(db, session_id, "marker")
        if not edit.body.get(SUBJECT_REMOVED_KEY)
    )


def get_marker_board(viewer: Viewer, session_id: str) -> MarkerBoard:
    with read_transaction() as db:
        session_access = access.require_view_access(db, viewer, session_id)
        session = sessions.build_session_detail(db, session_access)
        cues = load_session_scenario(db, session_access.session).list_marker_names()
        return MarkerBoard(time.time(), session.zone, session.crew, cues, load_markers(db, session_id))


def _build_time_anchor(viewer: Viewer, session_id: str, t_s: float) -> Json:
    return get_debrief(viewer, session_id).clocks.encode_time(t_s)


def _validate_participant_id(session_access: access.SessionAccess, participant_id: str | None) -> str | None:
    return session_access.get_participant(participant_id).id if participant_id else None


def put_marker(viewer: Viewer, session_id: str, marker_id: str, marker: NewMarker) -> None:
    if (marker.utc_s is None) == (marker.t_s is None):
        raise InvalidInputError("Give a marker one time: utc_s, or t_s on the debrief's clock.")
    if marker.utc_s is not None and marker.utc_s > time.time() + CLOCK_TOLERANCE_S:
        raise InvalidInputError("That marker lies in the future. Check the clock of the device that made it.")
    time_anchor = (
        {"utc_s": marker.utc_s} if marker.t_s is None else _build_time_anchor(viewer, session_id, marker.t_s)
    )
    body = {
        "when": time_anchor,
        "kind": marker.kind,
        "name": marker.name.strip(),
        "note": marker.note.strip(),
        "in_simulator": marker.t_s is None,
    }
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        put_edit(
            db,
            session_access,
            "marker",
            marker_id,
            body,
            participant_id=_validate_participant_id(session_access, marker.participant_id),
        )
        db.flush()
        refresh_anchors(db, session_id)


def move_marker(viewer: Viewer, session_id: str, marker_id: str, t_s: float) -> None:
    """Set the time of marker `marker_id` to `t_s`, and change nothing else."""
    time_anchor = _build_time_anchor(viewer, session_id, t_s)
    with write_transaction() as db:
        access.require_edit_access(db, viewer, session_id)
        access.increment_revision(db, session_id)
        markers = {edit.anchor: edit for edit in list_current_edits(db, session_id, "marker")}
        if marker_id not in markers:
            raise NotFoundError(f"Marker {marker_id!r} does not exist in this session.")
        markers[marker_id].body = markers[marker_id].body | {"when": time_anchor}
        audit.record_action(db, viewer, "edited: marker", session_id)


def align_markers(viewer: Viewer, session_id: str, marker_id: str, t_s: float) -> None:
    """Shift every marker created in the simulator by the offset that moves `marker_id` to `t_s`."""
    clocks = get_debrief(viewer, session_id).clocks
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        access.increment_revision(db, session_id)
        located_edits = clocks.locate_edits(list_current_edits(db, session_id, "marker"))
        simulator_markers = {
            edit.anchor: (edit, old_s) for edit, old_s in located_edits if edit.body["in_simulator"]
        }
        if marker_id not in simulator_markers:
            raise NotFoundError(f"This session has no marker {marker_id!r} from the simulator.")
        shift_s = t_s - simulator_markers[marker_id][1]
        for edit, old_s in simulator_markers.values():
            time_anchor = clocks.encode_time(old_s + shift_s)
            put_edit(
                db,
                session_access,
                "marker",
                edit.anchor,
                edit.body | {"when": time_anchor},
                participant_id=edit.participant_id,
            )


def validate_behaviors(db: Db, session_access: access.SessionAccess, obs: Sequence[str]) -> list[str]:
    framework_labels = load_session_framework(db, session_access.session).get_labels_by_id()
    if unknown_obs := [ob for ob in obs if ob not in framework_labels]:
        raise InvalidInputError(f"This session's framework has no OB {', '.join(unknown_obs)}.")
    return list(dict.fromkeys(obs))


def _require_text(text: str, field_label: str) -> str:
    if not text.strip():
        raise InvalidInputError(f"The {field_label} is empty. Write a few words.")
    return text.strip()


def put_observation(viewer: Viewer, session_id: str, observation: Observation) -> None:
    time_anchor = _build_time_anchor(viewer, session_id, observation.t_s)
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        obs = validate_behaviors(db, session_access, observation.obs)
        body = {
            "when": time_anchor,
            "obs": obs,
            "text": _require_text(observation.text, "observation"),
            "bearing": observation.bearing,
        }
        put_edit(
            db,
            session_access,
            "observation",
            observation.id,
            body,
            participant_id=_validate_participant_id(session_access, observation.participant_id),
        )


def _build_note_anchor(viewer: Viewer, note_id: str) -> str:
    """Prefix `note_id` with the viewer's id, so that no user can replace or delete another user's note."""
    return f"{viewer.id} {note_id}"


def put_note(viewer: Viewer, session_id: str, note: PrivateNote) -> None:
    body = {
        "when": _build_time_anchor(viewer, session_id, note.t_s),
        "id": note.id,
        "text": _require_text(note.text, "note"),
    }
    with write_transaction() as db:
        put_edit(
            db,
            access.require_edit_access(db, viewer, session_id),
            "note",
            _build_note_anchor(viewer, note.id),
            body,
        )


def load_notes(db: Db, viewer: Viewer, session_id: str, clocks: FlightTimeConverter) -> list[PrivateNote]:
    viewer_edits = (
        edit for edit in list_current_edits(db, session_id, "note") if edit.author_id == viewer.id
    )
    return [
        PrivateNote(edit.body["id"], t_s, edit.body["text"])
        for edit, t_s in clocks.locate_edits(viewer_edits)
    ]


def list_notes(viewer: Viewer, session_id: str) -> list[PrivateNote]:
    clocks = get_debrief(viewer, session_id).clocks
    with read_transaction() as db:
        return load_notes(db, viewer, session_id, clocks)


def delete_annotation(
    viewer: Viewer, session_id: str, kind: Literal["marker", "observation", "note"], item_id: str
) -> None:
    """Delete the annotation `item_id`. Idempotent: an unknown `item_id` is not an error."""
    with write_transaction() as db:
        anchor = _build_note_anchor(viewer, item_id) if kind == "note" else item_id
        supersede_edit(db, access.require_edit_access(db, viewer, session_id), kind, anchor)
