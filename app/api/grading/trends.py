"""Routes for statistics across a school's signed records, for the head of training."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from app.api.downloads import build_download_response, build_download_route_options
from app.api.schemas import CurrentUser, PageNumber
from app.services.grading import (
    cohort_exports,
    exports,
    finding_trends,
    grader_agreement,
    threat_trends,
    trends,
)

router = APIRouter(prefix="/trends", tags=["trends"])

FilterValue = Annotated[str | None, Query(max_length=200)]


async def _parse_selection(
    cohort: FilterValue = None,
    scenario: FilterValue = None,
    trainee_id: FilterValue = None,
    since: date | None = None,
    until: date | None = None,
) -> trends.RecordFilter:
    return trends.RecordFilter(cohort, scenario, trainee_id, since, until)


SelectionQuery = Annotated[trends.RecordFilter, Depends(_parse_selection)]


@router.get("")
def get_trends(viewer: CurrentUser, selection: SelectionQuery) -> trends.GradeTrends:
    return trends.compute_grade_trends(viewer, selection)


@router.get("/threats")
def get_threat_trends(viewer: CurrentUser, selection: SelectionQuery) -> threat_trends.ThreatTrends:
    return threat_trends.compute_threat_trends(viewer, selection)


@router.get("/findings")
def get_finding_trends(viewer: CurrentUser, selection: SelectionQuery) -> finding_trends.FindingTrends:
    return finding_trends.compute_finding_trends(viewer, selection)


@router.get("/agreement", name="get_agreement")
def get_grader_agreement(viewer: CurrentUser, selection: SelectionQuery) -> grader_agreement.GraderAgreement:
    return grader_agreement.compute_grader_agreement(viewer, selection)


@router.get("/records")
def list_records(
    viewer: CurrentUser, selection: SelectionQuery, page: PageNumber = 1
) -> cohort_exports.RecordPage:
    return cohort_exports.list_records(viewer, selection, page)


@router.get("/exports/{subject}.{format}", **build_download_route_options("csv", "json"))
def export_cohort(
    viewer: CurrentUser,
    selection: SelectionQuery,
    subject: cohort_exports.CohortExportSubject,
    format: exports.ExportFormat,
) -> Response:
    return build_download_response(cohort_exports.export_cohort_table(viewer, selection, subject, format))
