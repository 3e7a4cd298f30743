"""Sets and clears the span that a user marks as a participant's resting baseline."""

from app.core.errors import InvalidInputError, PermissionDeniedError
from app.core.span import Span
from app.physio.baseline import MIN_REST_S
from app.services.accounts import consent
from app.services.common import access
from app.services.common.current_user import Viewer
from app.services.common.edits import put_edit, supersede_edit
from app.services.live.ingestion import ingest_participant_chunks
from app.services.physiology.analysis import analyse_participant, queue_analyses
from app.services.physiology.inputs import anchor_span, load_physiology_inputs
from app.services.recordings.physiology_edits import BASELINE_SPAN_EDIT
from app.services.recordings.placement import load_layout
from app.store.database import read_transaction, write_transaction
from app.store.tables.sessions import Participant
from app.workload.analysis import select_baseline


def _get_visible_participant(session_access: access.SessionAccess, participant_id: str) -> Participant:
    if not session_access.can_view_physiology(participant_id):
        raise PermissionDeniedError("Only this session's instructors can change another person's baseline.")
    return session_access.get_participant(participant_id)


def _require_usable_signals(viewer: Viewer, session_id: str, participant_id: str, span: Span) -> None:
    """Raise `InvalidInputError` if `span` yields no baseline, so that it supersedes no valid span."""
    with read_transaction() as db:
        signals = load_physiology_inputs(
            db, access.require_edit_access(db, viewer, session_id).get_participant(participant_id)
        ).signals
    if not any(signal.span.measure_overlap_s(span) for signal in signals):
        return  # `anchor_span` reports a span outside every recording
    baseline, notices = select_baseline(signals, None, (), span)
    if baseline is None:
        raise InvalidInputError(f"{notices[0].text} Check the sensors' contact, or choose another time.")


def set_baseline_span(
    viewer: Viewer, session_id: str, participant_id: str, start_utc_s: float, end_utc_s: float
) -> None:
    """Set the participant's baseline to `start_utc_s` to `end_utc_s`, and enqueue their analysis."""
    if end_utc_s - start_utc_s < MIN_REST_S:
        raise InvalidInputError(f"A quiet stretch needs at least {MIN_REST_S} s; two minutes is better.")
    with read_transaction() as db:
        participant = _get_visible_participant(
            access.require_edit_access(db, viewer, session_id), participant_id
        )
        if not consent.has_consent(db, participant.user_id, "physiology"):
            raise InvalidInputError(
                f"No consent is recorded for {participant.user.name}. Record their consent first."
            )
    ingest_participant_chunks(session_id, participant_id)
    span = Span(start_utc_s, end_utc_s)
    _require_usable_signals(viewer, session_id, participant_id, span)
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        participant = _get_visible_participant(session_access, participant_id)
        layout = load_layout(db, session_access.session)
        body = anchor_span(db, participant, layout, span)
        put_edit(db, session_access, BASELINE_SPAN_EDIT, participant_id, body, participant_id=participant_id)
        analyse_participant.enqueue(db, participant_id, session_id)


def clear_baseline_span(viewer: Viewer, session_id: str, participant_id: str) -> None:
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        supersede_edit(
            db,
            session_access,
            BASELINE_SPAN_EDIT,
            _get_visible_participant(session_access, participant_id).id,
        )
        queue_analyses(db, session_id)
