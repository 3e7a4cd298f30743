"""The tables and charts of the Trends page."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard import components, grade_components
from app.dashboard.trend_graphs import (
    BarSegment,
    MonthColumn,
    SparklinePoint,
    build_month_columns,
    build_proportion_bar,
    build_sparkline,
)
from app.report.scales import GRADE_NAMES
from app.services.grading.finding_trends import FindingTrend, FindingTrends
from app.services.grading.grader_agreement import AgreementGroup, GraderAgreement
from app.services.grading.threat_trends import ThreatOutcomeCounts, ThreatTrends
from app.services.grading.trends import GradeDistribution, GradeTrends

GRADE_LEGEND = [(f"{grade} {name}", f"grade-{grade}") for grade, name in GRADE_NAMES.items()]
OUTCOME_LEGEND = {
    "called": ("Called in time", "grade-5"),
    "late": ("Late", "grade-2"),
    "missed": ("Missed", "grade-1"),
}
MAX_DISPLAYED_MONTHS = 36


def _format_month(month: str) -> str:
    return f"{date.fromisoformat(f'{month}-01'):%b %Y}"


def _get_displayed_months(trends: GradeTrends | ThreatTrends | FindingTrends) -> Sequence[str]:
    return trends.months[-MAX_DISPLAYED_MONTHS:]


def _format_monthly_heading(metric: str, trends: GradeTrends | ThreatTrends | FindingTrends) -> str:
    boundary_months = dict.fromkeys(
        _format_month(month) for month in (_get_displayed_months(trends)[0], trends.months[-1])
    )
    return f"{metric}, {' to '.join(boundary_months)}"


def _format_mean(distribution: GradeDistribution | None) -> str:
    return "–" if distribution is None or distribution.mean is None else f"{distribution.mean:.1f}"


def _build_grade_segments(distribution: GradeDistribution | None) -> list[BarSegment]:
    if distribution is None:
        return []
    counts = zip(GRADE_LEGEND, distribution.counts, strict=True)
    return [BarSegment(name, count, colour_class) for (name, colour_class), count in counts]


def _build_distribution_cells(
    distribution: GradeDistribution, by_month: Mapping[str, GradeDistribution], trends: GradeTrends
) -> list[Any]:
    def build_point(month: str) -> SparklinePoint:
        if (monthly := by_month.get(month)) is None:
            return SparklinePoint(None)
        return SparklinePoint(
            monthly.mean, (_format_month(month), f"{_format_mean(monthly)} from {monthly.graded:,} grades")
        )

    return [
        build_proportion_bar(_build_grade_segments(distribution)),
        html.Strong(_format_mean(distribution)),
        grade_components.format_percent(distribution.below_standard),
        f"{distribution.graded:,}",
        build_sparkline([build_point(month) for month in _get_displayed_months(trends)], low=1, high=5),
    ]


def _build_distribution_headings(first_heading: str, trends: GradeTrends) -> list[str]:
    return [
        first_heading,
        "Grades given",
        "Mean",
        "1 or 2",
        "Graded",
        _format_monthly_heading("Monthly mean", trends),
    ]


def build_competencies_view(trends: GradeTrends) -> list[Any]:
    rows = [
        [
            competency.name,
            *_build_distribution_cells(competency.spread, competency.by_month, trends),
            f"{competency.spread.not_observed:,}",
        ]
        for competency in trends.competencies
    ]
    table = components.build_table(
        [*_build_distribution_headings("Competency", trends), "Not observed"], rows, label="Competencies"
    )
    note = components.build_muted_text(
        "Each line runs from 1 to 5, with a rule at 3. Point at a dot or a bar for its figures."
    )
    monthly_card = components.build_card(
        "All grades, month by month",
        grade_components.build_legend(GRADE_LEGEND),
        _build_month_columns(trends),
        components.build_muted_text("Above each column, the mean. Below it, the number of grades."),
    )
    return [monthly_card, components.build_card("By competency", table, note)]


def _build_month_columns(trends: GradeTrends) -> Component:
    spreads = {_format_month(month): trends.by_month.get(month) for month in _get_displayed_months(trends)}
    return build_month_columns(
        [
            MonthColumn(month, _format_mean(distribution), _build_grade_segments(distribution))
            for month, distribution in spreads.items()
        ]
    )


def build_cohorts_view(trends: GradeTrends) -> list[Any]:
    names = [cohort.cohort or "No cohort" for cohort in trends.cohorts]
    cohort_rows = [
        [name, *_build_distribution_cells(cohort.spread, cohort.by_month, trends), f"{cohort.records:,}"]
        for name, cohort in zip(names, trends.cohorts, strict=True)
    ]
    mean_rows = [
        [
            name,
            *(
                _build_mean_cell(cohort.by_competency.get(competency.code))
                for competency in trends.competencies
            ),
        ]
        for name, cohort in zip(names, trends.cohorts, strict=True)
    ]
    codes = [html.Abbr(competency.code, title=competency.name) for competency in trends.competencies]
    table = components.build_table(
        [*_build_distribution_headings("Cohort", trends), "Records"], cohort_rows, label="Cohorts"
    )
    return [
        components.build_card("By cohort", grade_components.build_legend(GRADE_LEGEND), table),
        components.build_card(
            "Mean grade in each competency",
            components.build_table(["Cohort", *codes], mean_rows, label="Means by cohort and competency"),
            components.build_muted_text("In brackets, the number of grades. A mean under 3 is marked."),
        ),
    ]


def _build_mean_cell(distribution: GradeDistribution | None) -> Any:
    if distribution is None or distribution.mean is None:
        return "–"
    mean = (
        components.build_badge(_format_mean(distribution), "warn")
        if round(distribution.mean, 1) < 3
        else html.Strong(_format_mean(distribution))
    )
    return html.Span(
        [mean, html.Span(f" ({distribution.graded:,})", className="muted small")], className="unbroken"
    )


def build_findings_view(trends: FindingTrends) -> list[Any]:
    if not trends.findings:
        text = "No signed record here holds a finding from the flight data or the crew's exchanges."
        return [components.build_card(None, components.build_empty_state("No findings yet", text))]
    session_count = sum(trends.sessions_by_month.values())

    def build_point(finding: FindingTrend, month: str) -> SparklinePoint:
        if not (total := trends.sessions_by_month.get(month)):
            return SparklinePoint(None)
        count = finding.sessions_by_month.get(month, 0)
        return SparklinePoint(count / total, (_format_month(month), f"{count:,} of {total:,} sessions"))

    def build_row(finding: FindingTrend) -> list[Any]:
        points = [build_point(finding, month) for month in _get_displayed_months(trends)]
        return [
            [finding.title, html.Div(finding.kind.capitalize(), className="muted small")],
            html.Strong(grade_components.format_percent(finding.sessions / session_count)),
            f"{finding.sessions:,} of {session_count:,}",
            f"{finding.occurrences:,}",
            build_sparkline(points, low=0, high=1),
        ]

    headings = ["Finding", "Share", "Sessions", "Times", _format_monthly_heading("Share", trends)]
    cards = [
        components.build_card(title, components.build_table(headings, rows, label=title))
        for bearing, title in (("against", "To work on"), ("for", "Went well"))
        if (rows := [build_row(finding) for finding in trends.findings if finding.bearing == bearing])
    ]
    note = "The share is of all signed sessions here, including any with no flight data or no audio."
    return [*cards, components.build_muted_text(note)]


def build_threats_view(trends: ThreatTrends) -> list[Any]:
    if not trends.threats:
        return [
            components.build_card(
                None,
                components.build_empty_state(
                    "No threats yet", "No signed record here holds a scenario's threat."
                ),
            )
        ]

    def build_point(month: str, outcomes: ThreatOutcomeCounts | None) -> SparklinePoint:
        if outcomes is None:
            return SparklinePoint(None)
        fraction = outcomes.called_in_time
        return SparklinePoint(
            fraction,
            (_format_month(month), f"{grade_components.format_percent(fraction)} of {outcomes.judged:,}"),
        )

    rows = [
        [
            [threat.title, html.Div(threat.scenario, className="muted small")],
            build_proportion_bar(
                [
                    BarSegment(name, threat.outcomes.counts.get(outcome, 0), colour_class)
                    for outcome, (name, colour_class) in OUTCOME_LEGEND.items()
                ]
            ),
            html.Strong(grade_components.format_percent(threat.outcomes.called_in_time)),
            f"{threat.outcomes.judged:,}",
            build_sparkline(
                [build_point(month, threat.by_month.get(month)) for month in _get_displayed_months(trends)],
                low=0,
                high=1,
            ),
            f"{sum(threat.outcomes.counts.values()) - threat.outcomes.judged:,}",
        ]
        for threat in trends.threats
    ]
    headings = [
        "Threat",
        "Outcomes",
        "In time",
        "Judged",
        _format_monthly_heading("In time", trends),
        "Not judged",
    ]
    note = components.build_muted_text(
        "As each stood when the record was signed. What was unclear or not recorded counts neither way."
    )
    return [
        components.build_card(
            "By threat",
            grade_components.build_legend(OUTCOME_LEGEND.values()),
            components.build_table(headings, rows, label="Threats"),
            note,
        )
    ]


def _build_agreement_table(first_heading: str, rows: Sequence[AgreementGroup]) -> Component:
    cells = [[row.name, *grade_components.build_agreement_cells(row.agreement)] for row in rows]
    return components.build_table(
        [first_heading, *grade_components.AGREEMENT_HEADINGS],
        cells,
        label=f"Agreement by {first_heading.lower()}",
    )


def build_agreement_view(grader_agreement: GraderAgreement) -> list[Any]:
    overall_agreement = grader_agreement.overall.agreement
    exclusion_note = components.build_muted_text(
        f"Left out: grades that only one of the two observed ({overall_agreement.one_sided:,}), "
        f"and double gradings that were not blind ({grader_agreement.not_blind:,})."
    )
    if not overall_agreement.pairs:
        message = "To measure agreement, ask for a blind second grading on a session's Grade tab."
        return [
            components.build_card(
                None,
                components.build_empty_state("No blind double gradings yet", message, icon_name="eye"),
                exclusion_note if grader_agreement.not_blind else None,
            )
        ]
    labels = (
        f"pairs of grades; double gradings: {grader_agreement.overall.gradings:,}",
        "exactly the same",
        "within one grade",
        "weighted kappa",
        "bias: record minus second grader",
    )
    figures = [
        html.Div(
            [html.Strong(value, className="number"), html.Span(label, className="muted")], className="figure"
        )
        for value, label in zip(
            grade_components.build_agreement_cells(overall_agreement), labels, strict=True
        )
    ]
    return [
        html.Div(figures, className="figures"),
        components.build_card(
            "By instructor",
            _build_agreement_table("Instructor", grader_agreement.by_instructor),
            components.build_muted_text(
                "A bias above zero means that they grade higher than the colleague beside them."
            ),
        ),
        components.build_card(
            "By competency",
            _build_agreement_table("Competency", grader_agreement.by_competency),
            components.build_muted_text(
                "Kappa is Cohen's, with quadratic weights: 1 is full agreement, and 0 no more than chance."
            ),
            exclusion_note,
        ),
    ]
