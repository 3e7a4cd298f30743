"""Instructors' load labels and trainees' NASA-TLX scores, for training load models."""

from dataclasses import dataclass

from sqlalchemy import delete, select

from app.clock.placement import Layout
from app.core.errors import InvalidInputError, NotFoundError
from app.core.span import Span
from app.physio.result import LoadLevel
from app.services.accounts import consent
from app.services.common import access
from app.services.common.current_user import Viewer
from app.services.common.edits import list_current_edits, put_edit, supersede_edit
from app.services.live.ingestion import ingest_participant_chunks
from app.services.physiology.inputs import anchor_span, resolve_anchored_span
from app.services.recordings.physiology_edits import BASELINE_SPAN_EDIT, LOAD_LABEL_EDIT
from app.services.recordings.placement import load_layout
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.base import generate_id
from app.store.tables.sessions import Edit, Participant

MIN_LABEL_DURATION_S = 10


@dataclass(frozen=True)
class LoadLabel:
    id: str
    span: Span  # Unix seconds
    label: LoadLevel | None
    tlx: float | None


def load_participant_labels(db: Db, participant: Participant, layout: Layout) -> list[LoadLabel]:
    edits = [
        edit
        for edit in list_current_edits(db, participant.session_id, LOAD_LABEL_EDIT)
        if edit.participant_id == participant.id
    ]
    edit_spans = [(edit, span) for edit in edits if (span := resolve_anchored_span(layout, edit.body))]
    labels = [LoadLabel(edit.anchor, span, edit.body["label"], edit.body["tlx"]) for edit, span in edit_spans]
    return sorted(labels, key=lambda label: label.span)


def list_labels(viewer: Viewer, session_id: str, participant_id: str) -> list[LoadLabel]:
    with read_transaction() as db:
        session_access = access.require_instructor_access(db, viewer, session_id)
        return load_participant_labels(
            db, session_access.get_participant(participant_id), load_layout(db, session_access.session)
        )


def add_label(
    viewer: Viewer,
    session_id: str,
    participant_id: str,
    start_utc_s: float,
    end_utc_s: float,
    label: LoadLevel | None,
    tlx: float | None,
) -> LoadLabel:
    if end_utc_s - start_utc_s < MIN_LABEL_DURATION_S:
        raise InvalidInputError(
            f"A labelled stretch needs at least {MIN_LABEL_DURATION_S} s, and a minute for heart or skin."
        )
    if (label is None and tlx is None) or not 0 <= (tlx or 0) <= 100:
        raise InvalidInputError("Give the stretch a load, a NASA-TLX score from 0 to 100, or both.")
    new_label = LoadLabel(generate_id(), Span(start_utc_s, end_utc_s), label, tlx)
    with read_transaction() as db:
        access.require_instructor_access(db, viewer, session_id)
    ingest_participant_chunks(session_id, participant_id)
    with write_transaction() as db:
        session_access = access.require_instructor_access(db, viewer, session_id)
        participant, layout = (
            session_access.get_participant(participant_id),
            load_layout(db, session_access.session),
        )
        if label and any(
            existing_label.label and existing_label.span.measure_overlap_s(new_label.span) > 0.01
            for existing_label in load_participant_labels(db, participant, layout)
        ):
            raise InvalidInputError(
                "That stretch overlaps one that has a label. Remove that one, or change the times."
            )
        body = anchor_span(db, participant, layout, new_label.span) | {"label": label, "tlx": tlx}
        put_edit(db, session_access, LOAD_LABEL_EDIT, new_label.id, body, participant_id=participant_id)
    return new_label


def remove_label(viewer: Viewer, session_id: str, participant_id: str, label_id: str) -> None:
    with write_transaction() as db:
        session_access = access.require_instructor_access(db, viewer, session_id)
        edits = list_current_edits(db, session_id, LOAD_LABEL_EDIT)
        if not any((edit.anchor, edit.participant_id) == (label_id, participant_id) for edit in edits):
            raise NotFoundError(f"This person has no label {label_id!r}.")
        supersede_edit(db, session_access, LOAD_LABEL_EDIT, label_id)


@consent.register_physiology_deleter
def delete_labels_and_baseline_spans(db: Db, user_id: str) -> None:
    participant_ids = select(Participant.id).filter_by(user_id=user_id)
    db.execute(
        delete(Edit).where(
            Edit.participant_id.in_(participant_ids), Edit.kind.in_((LOAD_LABEL_EDIT, BASELINE_SPAN_EDIT))
        )
    )
