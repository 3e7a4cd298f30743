"""The page of a session's approaches: their gates, touchdowns and profiles."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from app.charts.approach_profiles import (
    LANDED_OUTCOMES,
    MEASUREMENT_LABELS,
    format_approach_title,
    list_measurements,
)
from app.core.formatting import format_duration
from app.dashboard import components
from app.dashboard.approach_graphs import build_profile_graphs
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.flight.result import Approach, ApproachGate, GateCriterion, LandingCriterion
from app.services.common.current_user import Viewer
from app.services.debrief.approaches import SessionApproaches, get_session_approaches

NOT_RECORDED = "Not recorded"
LEAD_IN_S = 5
GATE_BADGES = {True: ("Stable", "good"), False: ("Not stable", "bad"), None: ("Not judged", "neutral")}
CRITERION_BADGES = {
    "met": ("Met", "good"),
    "exceeded": ("Not met", "bad"),
    "not_applicable": ("Does not apply", "neutral"),
}
RULING_LABELS = {
    "accepted": "Accepted",
    "rejected": "Rejected",
    "reclassified": "Reclassified",
    "decided": "Decided",
    "needs_review": "Needs review",
}
UNIT_LABELS = {"deg": "°", "kt from selected": " kt", "% of landing setting": "%", "% N1": "% N1"}
CRITERION_LABELS = {"speed": "Speed, from target", "flaps": "Flaps, of landing setting"}

type Criterion = GateCriterion | LandingCriterion


@register_page("/sessions/{session_id}/flight", title="Flight", tab="Flight", order=15)
def render_flight_page(viewer: Viewer, session_id: str, approach: str = "", overlay: str = "") -> list[Any]:
    """`approach` is the number of the approach shown in full, and `overlay` that of one laid over it."""
    header = build_session_header(viewer, session_id, current_tab="Flight")
    flight = get_session_approaches(viewer, session_id)
    session_url = f"/sessions/{session_id}"
    if not flight.approaches:
        return [header, components.build_card(None, _build_empty_state(flight, session_url))]
    numbers = {str(number): number for number in flight.approaches}
    unstable_numbers = [number for number, item in flight.approaches.items() if item.continued_unstable]
    number = numbers.get(approach, min(unstable_numbers or flight.approaches))
    return [
        header,
        _build_overview_card(flight, number, session_url),
        html.Div(
            [
                _build_gates_card(flight, number, session_url),
                _build_profile_card(flight, number, numbers.get(overlay), session_url),
            ],
            className="approach-detail",
        ),
    ]


def _build_empty_state(flight: SessionApproaches, session_url: str) -> Component:
    if flight.has_flight_data:
        return components.build_empty_state(
            "No approach was found",
            "The flight data shows no landing, touch-and-go or go-around. The debrief replays all of it.",
            components.build_button("Open the debrief", href=session_url),
        )
    return components.build_empty_state(
        "No flight data",
        "With a flight log from the aircraft or the simulator, each approach appears here with its gates.",
        components.build_button("Add files", kind="primary", href=f"{session_url}/files")
        if flight.can_edit
        else None,
    )


def _build_moment_link(flight: SessionApproaches, t_s: float, session_url: str) -> Component:
    time = format_duration(t_s - flight.zero_s)
    return components.build_button(
        time,
        kind="small number",
        icon_name="play",
        href=f"{session_url}?t={t_s - flight.zero_s - LEAD_IN_S:.1f}",
        **components.build_aria_attributes(label=f"Open {time} in the debrief"),
    )


def _build_missing_text(text: str = NOT_RECORDED) -> Component:
    return html.Span(text, className="muted")


def _build_overview_card(flight: SessionApproaches, selected_number: int, session_url: str) -> Component:
    gate_heights_ft = sorted(
        {gate.height_ft for approach in flight.approaches.values() for gate in approach.gates}, reverse=True
    )
    measurements = {number: list_measurements(approach) for number, approach in flight.approaches.items()}
    labels = list(
        dict.fromkeys(label for values in measurements.values() for label, value in values.items() if value)
    )
    rows = []
    for number, approach in flight.approaches.items():
        title = html.A(
            format_approach_title(number, approach),
            href=f"{session_url}/flight?approach={number}",
            **components.build_aria_attributes(current="true" if number == selected_number else None),
        )
        verdicts = {gate.height_ft: _build_gate_badge(flight, number, gate) for gate in approach.gates}
        rows.append(
            [
                components.build_row(title, _build_continued_badge(flight, number)),
                _build_moment_link(flight, approach.t_s, session_url),
                *(
                    verdicts.get(height_ft, _build_missing_text(_explain_missing_gate(approach, height_ft)))
                    for height_ft in gate_heights_ft
                ),
                *(measurements[number].get(label, "–") or _build_missing_text() for label in labels),
            ]
        )
    headings = ["Approach", "Time", *(f"At {height_ft:,} ft" for height_ft in gate_heights_ft), *labels]
    table = components.build_table(headings, rows, label="Approaches")
    return components.build_card("Approaches", html.Div(table, className="approach-list"))


def _explain_missing_gate(approach: Approach, height_ft: int) -> str:
    return "Ended above it" if approach.lowest_height_ft >= height_ft else "Began below it"


def _build_continued_badge(flight: SessionApproaches, number: int) -> Component | None:
    if not flight.approaches[number].continued_unstable:
        return None
    if flight.is_rejected(number, "unstable_continued"):
        return components.build_badge("Finding rejected")
    return components.build_badge("Continued unstable", "bad")


def _build_gate_badge(flight: SessionApproaches, number: int, gate: ApproachGate) -> Component:
    label, tone = GATE_BADGES[gate.stable]
    type_ids = ("stable_approach",) if gate.stable else ("unstable_gate", "late_stabilisation")
    if gate.stable is not None and any(flight.is_rejected(number, type_id) for type_id in type_ids):
        return components.build_badge(f"{label}: rejected")
    return components.build_badge(label, tone)


def _build_rulings_section(flight: SessionApproaches, number: int, session_url: str) -> Component | None:
    rows = [
        [
            item.title,
            _build_moment_link(flight, item.t_s, session_url),
            components.build_badge(RULING_LABELS[item.status]),
        ]
        for item in flight.ruled_evidence[number]
    ]
    if not rows:
        return None
    table = components.build_table(["Finding", "Time", "Ruling"], rows, label="Rulings")
    return html.Div([html.Div(html.H3("Rulings"), className="card-head"), table], className="gate")


def _build_gates_card(flight: SessionApproaches, number: int, session_url: str) -> Component:
    approach = flight.approaches[number]
    sections = [
        _build_criteria_section(
            f"At {gate.height_ft:,} ft",
            _build_gate_badge(flight, number, gate),
            _build_moment_link(flight, gate.t_s, session_url),
            [_build_gate_row(criterion) for criterion in gate.criteria],
        )
        for gate in approach.gates
    ]
    ending = _build_criteria_section(
        "Touchdown" if approach.outcome in LANDED_OUTCOMES else "Lowest point",
        _build_continued_badge(flight, number),
        _build_moment_link(flight, approach.t_s, session_url),
        _list_ending_rows(approach),
    )
    rulings = _build_rulings_section(flight, number, session_url)
    return components.build_card(format_approach_title(number, approach), rulings, *sections, ending)


def _build_criteria_section(
    title: str, badge: Component | None, link: Component, rows: list[list[Any]]
) -> Component:
    heading = html.Div([components.build_row(html.H3(title), badge), link], className="card-head")
    table = components.build_table(["Criterion", "Value", "Limit", "Verdict"], rows, label=title)
    return html.Div([heading, table], className="gate")


def _build_verdict(criterion: Criterion) -> Component:
    if criterion.verdict == "not_applicable" and isinstance(criterion, LandingCriterion):
        hint = "Beyond the limit by less than the measurement's error, or with ample runway left"
        return html.Span(components.build_badge("Not counted"), title=hint)
    if badge := CRITERION_BADGES.get(criterion.verdict):
        return components.build_badge(*badge)
    return _build_missing_text(NOT_RECORDED if criterion.value is None else "Not judged")


def _build_gate_row(criterion: GateCriterion) -> list[Any]:
    value = "–" if criterion.value is None else _format_value(criterion, criterion.value)
    label = CRITERION_LABELS.get(criterion.name, criterion.name.replace("_", " ").capitalize())
    return [label, value, _format_limit(criterion), _build_verdict(criterion)]


def _list_ending_rows(approach: Approach) -> list[list[Any]]:
    criteria = {MEASUREMENT_LABELS[criterion.name]: criterion for criterion in approach.landing_criteria}
    return [
        [label, value or "–", _format_limit(criteria[label]), _build_verdict(criteria[label])]
        if label in criteria
        else [label, value or "–", "–", "" if value else _build_missing_text()]
        for label, value in list_measurements(approach).items()
    ]


def _format_number(criterion: Criterion, value: float) -> str:
    sign = "+" if value and "from" in criterion.unit else ""
    return f"{value:{sign},g}".replace("-", "−")


def _format_value(criterion: Criterion, value: float) -> str:
    if criterion.name == "gear":
        return "Down" if value >= 1 else "Not down"
    unit = UNIT_LABELS.get(criterion.unit, f" {criterion.unit}")
    return _format_number(criterion, value) + (" dot" if unit == " dots" and value == 1 else unit)


def _format_limit(criterion: Criterion) -> str:
    minimum, maximum = criterion.minimum, criterion.maximum
    if minimum is not None and maximum is not None:
        return f"{_format_number(criterion, minimum)} to {_format_value(criterion, maximum)}"
    if minimum is not None:
        return ("" if criterion.name == "gear" else "≥ ") + _format_value(criterion, minimum)
    return "–" if maximum is None else f"≤ {_format_value(criterion, maximum)}"


def _build_profile_card(
    flight: SessionApproaches, number: int, overlay_number: int | None, session_url: str
) -> Component:
    if number not in flight.charts:
        return components.build_card(
            "Profile", components.build_muted_text("It needs a speed or a position.")
        )
    others = {other: chart for other, chart in flight.charts.items() if other != number}
    charts = [flight.charts[number], *(chart for other, chart in others.items() if other == overlay_number)]
    page_url = f"{session_url}/flight?approach={number}"
    choices = [("None", "Lay no approach over it", page_url, len(charts) == 1)]
    choices += [
        (str(other), f"Lay over it: {chart.title}", f"{page_url}&overlay={other}", other == overlay_number)
        for other, chart in others.items()
    ]
    links = [
        components.build_button(
            label,
            kind="small",
            href=url,
            title=description,
            **components.build_aria_attributes(current="true" if is_current else None),
        )
        for label, description, url, is_current in choices
    ]
    selector = html.Nav(
        [html.Span("Compare with", className="muted"), *links],
        className="row overlay-choices",
        **components.build_aria_attributes(label="Compare with another approach"),
    )
    return components.build_card(
        "Profile", *build_profile_graphs(charts, flight.zero_s), actions=[selector] if others else []
    )
