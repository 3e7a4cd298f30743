"""Create the next version of a signed grading, for its signer or an instructor who takes over."""

from sqlalchemy import select

from app.core.errors import ConflictError
from app.services.common import access, audit
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.services.grading import signed_records
from app.services.grading.assessment_access import (
    AssessmentAccess,
    get_assessment_access,
    list_assessment_access,
)
from app.services.sessions import crew
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Assessment
from app.store.tables.base import generate_id
from app.store.tables.users import User


def begin_amendment(viewer: Viewer, session_id: str, participant_id: str) -> None:
    """Create a draft from the viewer's signed grades, which stay current until the draft is signed."""
    with write_transaction() as db:
        assessment_access = get_assessment_access(
            db, access.require_instructor_access(db, viewer, session_id), participant_id
        )
        assessment = assessment_access.latest_own_assessment
        if assessment is None or (assessment.signed_utc_s is None and assessment.version == 1):
            raise ConflictError("You have signed nothing for this pilot, so there is nothing to amend.")
        if assessment.superseded:
            raise ConflictError("Another instructor has taken over this record. Only they can amend it.")
        if assessment.signed_utc_s is not None:
            _create_draft(db, assessment_access, assessment)
            audit.record_action(db, viewer, "began an amendment", participant_id)


def take_over_record(viewer: Viewer, session_id: str, participant_id: str) -> None:
    """Open a draft from a record whose signer can no longer amend it. A manager is invited to the session."""
    with write_transaction() as db:
        session_access = access.require_view_access(db, viewer, session_id)
        if viewer.role in MANAGER_ROLES and not session_access.can_edit:
            crew.add_invitation(db, viewer, session_access.session, viewer.id)
        assessment_access = get_assessment_access(
            db, access.require_instructor_access(db, viewer, session_id), participant_id
        )
        if assessment_access.record is None or not is_orphaned(db, assessment_access.record):
            raise ConflictError("A record can be taken over only when its signer can no longer amend it.")
        if _has_unfinished_grading(assessment_access):
            raise ConflictError("Finish your own grading of this pilot first. Then you can amend the record.")
        _create_draft(db, assessment_access, assessment_access.record)
        audit.record_action(db, viewer, signed_records.READ_GRADES_ACTION, participant_id)
        audit.record_action(db, viewer, "took over a record", participant_id)


def list_orphaned_pilot_ids(viewer: Viewer, session_id: str) -> list[str]:
    """List the participants whose record `viewer` can pass to `take_over_record`."""
    with read_transaction() as db:
        return [
            assessment_access.pilot.id
            for assessment_access in list_assessment_access(
                db, access.require_view_access(db, viewer, session_id)
            )
            if (assessment_access.session_access.can_instruct or assessment_access.is_supervising_manager)
            and assessment_access.record is not None
            and is_orphaned(db, assessment_access.record)
            and not _has_unfinished_grading(assessment_access)
        ]


def is_orphaned(db: Db, record: Assessment) -> bool:
    """Return whether the signer's account is deactivated, erased, or no longer a staff account."""
    signer_query = select(User.id).where(User.id == record.author_id, User.active, User.role.in_(STAFF_ROLES))
    return db.scalar(signer_query) is None


def check_amendment_is_current(db: Db, assessment_access: AssessmentAccess, draft: Assessment) -> None:
    """Raise ConflictError if the record was amended, or its signer returned, after `draft` was opened."""
    record = assessment_access.record
    if record is None or draft.kind != "record" or draft.version == 1:
        return
    if record.version >= draft.version or not (assessment_access.is_record_author or is_orphaned(db, record)):
        raise ConflictError("This record is now another instructor's to amend. Discard your draft.")


def _has_unfinished_grading(assessment_access: AssessmentAccess) -> bool:
    own_assessment = assessment_access.latest_own_assessment
    return (
        assessment_access.is_second_grader if own_assessment is None else own_assessment.signed_utc_s is None
    )


def _create_draft(db: Db, assessment_access: AssessmentAccess, signed_assessment: Assessment) -> None:
    own_version = (
        assessment_access.latest_own_assessment.version if assessment_access.latest_own_assessment else 0
    )
    db.add(
        Assessment(
            participant_id=assessment_access.pilot.id,
            author_id=assessment_access.session_access.viewer.id,
            kind=signed_assessment.kind,
            version=max(signed_assessment.version, own_version) + 1,
            sheet=signed_assessment.sheet | {"amendment_reason": ""},
            stamp=generate_id(),
        )
    )
