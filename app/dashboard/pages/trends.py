"""The Trends page for the head of training. The filters are in the URL, so that it can be shared."""

from dataclasses import asdict
from datetime import date
from typing import Any

from dash import Input, State, dcc, html
from dash.development.base_component import Component

from app.core.errors import InvalidInputError, NotFoundError
from app.dashboard import components, grade_components, trend_views
from app.dashboard.callbacks import declare_callback, navigate_to_url
from app.dashboard.routing import register_page
from app.dashboard.session_header import format_day
from app.services.accounts import users
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.grading import cohort_exports, finding_trends, grader_agreement, threat_trends, trends
from app.services.grading.trends import RecordFilter
from app.services.scenarios.queries import load_scenario_titles

VIEW_LABELS = {
    "competencies": "Competencies",
    "threats": "Threats",
    "findings": "Findings",
    "cohorts": "Cohorts",
    "agreement": "Instructor agreement",
    "records": "Signed records",
}
EXPORT_FILENAMES = {
    "Grades as CSV": "grades.csv",
    "Grades as JSON": "grades.json",
    "Threats as CSV": "threats.csv",
    "Threats as JSON": "threats.json",
}
FILTER_NAMES = ("cohort", "scenario", "trainee_id", "since", "until")


def _parse_optional_day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InvalidInputError(f"“{text}” is not a date. Write it as 2026-03-31.") from None


@register_page("/trends", title="Trends", nav="Trends", roles=MANAGER_ROLES, order=60)
def render_trends_page(
    viewer: Viewer,
    view: str = "competencies",
    cohort: str = "",
    scenario: str = "",
    trainee_id: str = "",
    since: str = "",
    until: str = "",
    page: str = "1",
) -> list[Any]:
    if view not in VIEW_LABELS:
        raise NotFoundError(f"The trends have no view {view[:100]!r}.")
    selection = RecordFilter(
        cohort or None,
        scenario or None,
        trainee_id or None,
        _parse_optional_day(since),
        _parse_optional_day(until),
    )
    query = asdict(selection)
    tabs = [
        html.A(
            label,
            href=grade_components.build_url("/trends", view=view_id, **query),
            **components.build_aria_attributes(current="page" if view_id == view else None),
        )
        for view_id, label in VIEW_LABELS.items()
    ]
    downloads = [
        grade_components.build_download_button(
            label, grade_components.build_url(f"/api/v1/trends/exports/{name}", **query), "small"
        )
        for label, name in EXPORT_FILENAMES.items()
    ]
    return [
        components.build_page_header(
            "Trends", "From signed records only. Physiology and self-assessments are never part of them."
        ),
        _build_filter_form(viewer, selection, view),
        html.Nav(tabs, className="tabs", **components.build_aria_attributes(label="Views")),
        *_build_view(viewer, selection, view, grade_components.parse_page_number(page)),
        components.build_row(*downloads),
    ]


def _build_filter_form(viewer: Viewer, selection: RecordFilter, view: str) -> Component:
    cohorts = {"": "All cohorts"} | {name: name for name in cohort_exports.list_cohorts(viewer)}
    titles = {"": "All scenarios"} | load_scenario_titles()
    trainees = {"": "All trainees"} | {
        trainee.id: trainee.name for trainee in users.list_people(viewer, roles=("trainee",))
    }
    fields = [
        components.build_select_field("Cohort", "trend-cohort", cohorts, selection.cohort or ""),
        components.build_select_field("Scenario", "trend-scenario", titles, selection.scenario or ""),
        components.build_select_field("Trainee", "trend-trainee_id", trainees, selection.trainee_id or ""),
        components.build_text_field("From", "trend-since", selection.since, type="date"),
        components.build_text_field("To", "trend-until", selection.until, type="date"),
    ]
    return html.Div(
        [
            components.build_row(*fields, components.build_button("Show", kind="primary", id="trend-show")),
            html.Div(id="trend-problem"),
            dcc.Store(id="trend-view", data=view),
        ],
        className="stack trend-filters",
    )


@declare_callback(
    Input("trend-show", "n_clicks"),
    State("trend-view", "data"),
    *(State(f"trend-{name}", "value") for name in FILTER_NAMES),
    error_id="trend-problem",
)
def apply_filters(
    _viewer: Viewer,
    _clicks: int,
    view: str,
    cohort: str,
    scenario: str,
    trainee_id: str,
    since: str,
    until: str,
) -> None:
    selection = RecordFilter(
        cohort, scenario, trainee_id, _parse_optional_day(since), _parse_optional_day(until)
    )
    navigate_to_url(grade_components.build_url("/trends", view=view, **asdict(selection)))


def _build_view(viewer: Viewer, selection: RecordFilter, view: str, page: int) -> list[Any]:
    if view == "agreement":
        return trend_views.build_agreement_view(grader_agreement.compute_grader_agreement(viewer, selection))
    if view == "threats":
        return trend_views.build_threats_view(threat_trends.compute_threat_trends(viewer, selection))
    if view == "findings":
        return trend_views.build_findings_view(finding_trends.compute_finding_trends(viewer, selection))
    if view == "records":
        return [_build_records_card(viewer, selection, page)]
    grade_trends = trends.compute_grade_trends(viewer, selection)
    if not grade_trends.records:
        return [_build_no_records_card(selection)]
    sample_size_text = f"Signed records: {grade_trends.records:,}. Trainees: {grade_trends.trainees:,}. "
    build_content = (
        trend_views.build_cohorts_view if view == "cohorts" else trend_views.build_competencies_view
    )
    synthetic_badge = (
        components.build_badge("Includes synthetic data", "info") if grade_trends.synthetic else None
    )
    return [components.build_muted_text([sample_size_text, synthetic_badge]), *build_content(grade_trends)]


def _build_no_records_card(selection: RecordFilter) -> Component:
    if selection == RecordFilter():
        empty_state = components.build_empty_state(
            "No signed records yet", "Trends build up as instructors sign their grades."
        )
    else:
        clear_button = components.build_button("Show everything", href="/trends")
        empty_state = components.build_empty_state(
            "No records match", "Choose more trainees or a longer period.", clear_button, icon_name="search"
        )
    return components.build_card(None, empty_state)


def _build_records_card(viewer: Viewer, selection: RecordFilter, page: int) -> Component:
    record_page = cohort_exports.list_records(viewer, selection, page)
    if not record_page.records:
        return _build_no_records_card(selection)
    rows = [
        [
            components.build_row(
                html.A(row.trainee, href=f"/records/{row.record_id}"),
                components.build_badge("Amended") if row.version > 1 else None,
            ),
            row.cohort,
            row.session,
            html.Span(format_day(row.day), className="unbroken"),
            row.instructor,
        ]
        for row in record_page.records
    ]
    table = components.build_table(
        ["Trainee", "Cohort", "Session", "Date", "Signed by"], rows, label="Signed records"
    )
    return components.build_card(
        None,
        table,
        grade_components.build_pager(
            "/trends", page, record_page.has_more, view="records", **asdict(selection)
        ),
    )
