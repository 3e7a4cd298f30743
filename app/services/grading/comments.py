"""Comments between a trainee and their instructor on a session's report."""

from sqlalchemy import func, select

from app.core.errors import InvalidInputError, LimitExceededError, NotFoundError, PermissionDeniedError
from app.report.trainee import ReportComment
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.grading.assessment_access import AssessmentAccess, get_assessment_access
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Comment
from app.store.tables.users import User

MAX_COMMENTS_PER_AUTHOR = 100  # on one report


def load_comments(db: Db, assessment_access: AssessmentAccess) -> tuple[ReportComment, ...]:
    query = (
        select(Comment, User.name).outerjoin(User).where(Comment.participant_id == assessment_access.pilot.id)
    )
    viewer_id = assessment_access.session_access.viewer.id
    return tuple(
        ReportComment(
            row.id,
            author_name or "A former instructor",
            row.created_utc_s,
            row.text,
            row.author_id == viewer_id,
        )
        for row, author_name in db.execute(query.order_by(Comment.created_utc_s))
    )


def _require_comment_access(db: Db, viewer: Viewer, session_id: str, participant_id: str) -> AssessmentAccess:
    assessment_access = get_assessment_access(
        db, access.require_view_access(db, viewer, session_id), participant_id
    )
    if not assessment_access.can_view_comments:
        raise PermissionDeniedError("Comments are between the trainee and their instructor.")
    return assessment_access


def list_comments(viewer: Viewer, session_id: str, participant_id: str) -> tuple[ReportComment, ...]:
    with read_transaction() as db:
        return load_comments(db, _require_comment_access(db, viewer, session_id, participant_id))


def add_comment(viewer: Viewer, session_id: str, participant_id: str, text: str) -> ReportComment:
    if not text.strip():
        raise InvalidInputError("The comment is empty. Write something first.")
    with write_transaction() as db:
        _require_comment_access(db, viewer, session_id, participant_id)
        own_comments_query = select(func.count(Comment.id)).filter_by(
            participant_id=participant_id, author_id=viewer.id
        )
        if db.scalars(own_comments_query).one() >= MAX_COMMENTS_PER_AUTHOR:
            raise LimitExceededError(
                f"You can leave {MAX_COMMENTS_PER_AUTHOR} comments on a report. Delete an older one."
            )
        row = Comment(participant_id=participant_id, author_id=viewer.id, text=text.strip())
        db.add(row)
        db.flush()
        audit.record_action(db, viewer, "commented on a report", participant_id)
        return ReportComment(row.id, viewer.name, row.created_utc_s, row.text, own=True)


def delete_comment(viewer: Viewer, session_id: str, participant_id: str, comment_id: str) -> None:
    with write_transaction() as db:
        _require_comment_access(db, viewer, session_id, participant_id)
        own_comments_query = select(Comment).filter_by(
            id=comment_id, participant_id=participant_id, author_id=viewer.id
        )
        if (row := db.scalar(own_comments_query)) is None:
            raise NotFoundError(f"You have no comment {comment_id!r} on this report.")
        db.delete(row)
        audit.record_action(db, viewer, "deleted a comment", participant_id)
