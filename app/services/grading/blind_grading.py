"""Whether a grader has seen another grader's grades, which excludes them from the agreement figures."""

from sqlalchemy import and_, or_, select

from app.services.common import audit
from app.services.grading import signed_records
from app.services.grading.assessment_access import (
    AssessmentAccess,
)
from app.services.grading.trends import READ_ACROSS_SESSIONS_ACTION
from app.store.database import Db
from app.store.tables.users import Audit


def is_grading_blind(db: Db, assessment_access: AssessmentAccess) -> bool:
    first_signed_grading = next(
        (
            assessment
            for assessment in assessment_access.signed_gradings
            if assessment.author_id == assessment_access.session_access.viewer.id
        ),
        None,
    )
    return (
        first_signed_grading.blind if first_signed_grading else not has_viewed_grades(db, assessment_access)
    )


def has_viewed_grades(db: Db, assessment_access: AssessmentAccess) -> bool:
    """Return whether the audit log shows that the viewer read another grader's grades.

    Only a manager can do that before signing.
    """
    if not assessment_access.signed_gradings:
        return False
    since_utc_s = (
        min(assessment.signed_utc_s or 0 for assessment in assessment_access.signed_gradings)
        - audit.VIEW_DEDUPLICATION_WINDOW_S
    )
    is_view_of_pilot = and_(
        Audit.action == signed_records.READ_GRADES_ACTION, Audit.target_id == assessment_access.pilot.id
    )
    query = select(Audit.id).where(
        Audit.actor_id == assessment_access.session_access.viewer.id, Audit.utc_s >= since_utc_s
    )
    return (
        db.scalar(query.where(or_(is_view_of_pilot, Audit.action == READ_ACROSS_SESSIONS_ACTION)).limit(1))
        is not None
    )
