"""Inter-rater agreement of a school's instructors, over pilots whom two of them graded blind."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import and_, func, select
from sqlalchemy.orm import aliased

from app.report.agreement import Agreement, GradePair, compute_agreement
from app.services.common.current_user import Viewer
from app.services.grading.trends import RecordFilter, load_competency_names, select_signed_assessments
from app.store.database import read_transaction
from app.store.tables.assessments import Assessment, SignedGrade
from app.store.tables.users import User


@dataclass(frozen=True)
class AgreementGroup:
    name: str
    gradings: int  # pairs of gradings, each of one pilot in one session
    agreement: Agreement


@dataclass(frozen=True)
class GraderAgreement:
    """Bias is the record's grade minus the second grader's; for an instructor, theirs minus the other's."""

    overall: AgreementGroup
    by_competency: tuple[AgreementGroup, ...]
    by_instructor: tuple[AgreementGroup, ...]
    not_blind: int  # excluded pairs, in which one grader had seen the other's grades


def compute_grader_agreement(viewer: Viewer, selection: RecordFilter) -> GraderAgreement:
    """Compute agreement from version 1 of each grading only, because an amendment is not blind."""
    second_assessment, second_grade = aliased(Assessment), aliased(SignedGrade)
    author_columns, are_both_blind = (
        (Assessment.author_id, second_assessment.author_id),
        and_(Assessment.blind, second_assessment.blind),
    )
    pairs_query = (
        select_signed_assessments(viewer, selection, func.count(), *author_columns)
        .join(second_assessment, second_assessment.participant_id == Assessment.participant_id)
        .where(Assessment.kind == "record", Assessment.version == 1)
        .where(
            second_assessment.kind == "second",
            second_assessment.version == 1,
            second_assessment.signed_utc_s.is_not(None),
        )
        .group_by(*author_columns)
    )
    grade_columns = (SignedGrade.competency, SignedGrade.grade, second_grade.grade)
    same_competency = and_(
        second_grade.assessment_id == second_assessment.id, second_grade.competency == grade_columns[0]
    )
    grades_query = pairs_query.add_columns(*grade_columns).join(
        SignedGrade, SignedGrade.assessment_id == Assessment.id
    )
    with read_transaction() as db:
        pair_counts = db.execute(
            pairs_query.add_columns(are_both_blind).group_by(Assessment.blind, second_assessment.blind)
        ).all()
        blind_pair_counts = [row for *row, is_blind in pair_counts if is_blind]
        grade_counts = db.execute(
            grades_query.join(second_grade, same_competency).where(are_both_blind).group_by(*grade_columns)
        ).all()
        is_grader = User.id.in_({author for _, *pair in blind_pair_counts for author in pair})
        grader_names = {
            user.id: user.name for user in db.scalars(select(User).where(is_grader).order_by(User.name))
        }
        competencies = load_competency_names(db)

    by_competency: dict[str, Counter[GradePair]] = defaultdict(Counter)
    by_instructor: dict[str, Counter[GradePair]] = defaultdict(Counter)
    for count, first_id, second_id, code, first_value, second_value in grade_counts:
        by_competency[code][first_value, second_value] += count
        by_instructor[first_id][first_value, second_value] += count
        by_instructor[second_id][second_value, first_value] += count
    overall_agreement = compute_agreement(sum(by_competency.values(), Counter()))
    return GraderAgreement(
        overall=AgreementGroup(
            "All competencies", sum(count for count, *_ in blind_pair_counts), overall_agreement
        ),
        by_competency=tuple(
            AgreementGroup(
                competencies.get(code, code),
                by_competency[code].total(),
                compute_agreement(by_competency[code]),
            )
            for code in dict.fromkeys([*competencies, *sorted(by_competency)])
            if code in by_competency
        ),
        by_instructor=tuple(
            AgreementGroup(
                name,
                sum(pair_count for pair_count, *pair in blind_pair_counts if user_id in pair),
                compute_agreement(by_instructor[user_id]),
            )
            for user_id, name in grader_names.items()
        ),
        not_blind=sum(count for count, *_, is_blind in pair_counts if not is_blind),
    )
