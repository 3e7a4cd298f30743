"""Components and formatting that the grading, progress and trend pages share."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlencode

from dash import html
from dash.development.base_component import Component

from app.core.errors import InvalidInputError
from app.dashboard import components
from app.report.agreement import MIN_STABLE_KAPPA_PAIRS, Agreement
from app.report.scales import NOT_OBSERVED, Grade, format_grade

AGREEMENT_HEADINGS = ("Pairs of grades", "Exact", "Within one", "Weighted kappa", "Bias")


def build_url(path: str, **query: object) -> str:
    return f"{path}?{urlencode({name: value for name, value in query.items() if value})}".removesuffix("?")


def parse_page_number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and 1 <= len(text) <= 6 and int(text)):
        raise InvalidInputError("That is not a page number.")
    return int(text)


def build_pager(path: str, page: int, has_more: bool, **query: object) -> Component:
    return components.build_row(
        components.build_button("Newer", kind="small", href=build_url(path, page=page - 1, **query))
        if page > 1
        else None,
        components.build_button("Older", kind="small", href=build_url(path, page=page + 1, **query))
        if has_more
        else None,
    )


def build_download_button(label: str, href: str, kind: str = "plain", **props: Any) -> Component:
    return components.build_button(label, kind=kind, icon_name="download", href=href, download="", **props)


def build_pilot_switch(path: str, labels: Mapping[str, Any], current_pilot_id: str) -> Component | None:
    """Return a link for each pilot in `labels`, or None if there is only one."""
    links = [
        components.build_button(
            label,
            href=build_url(path, pilot=pilot_id),
            **components.build_aria_attributes(current="page" if pilot_id == current_pilot_id else None),
        )
        for pilot_id, label in labels.items()
    ]
    return (
        html.Nav(links, className="row pilot-switch", **components.build_aria_attributes(label="Pilot"))
        if len(links) > 1
        else None
    )


def build_grade_chip(grade: Grade | None, *, is_self_rating: bool = False) -> Component:
    """Return a chip for `grade`, outlined if `is_self_rating`."""
    if grade is None:
        return html.Span(className="grade absent")
    description = f"{'Own rating' if is_self_rating else 'Grade'}: {format_grade(grade)}"
    colour_class = "" if grade == NOT_OBSERVED else f"grade-{grade}"
    return html.Span(
        "–" if grade == NOT_OBSERVED else grade,
        className=f"grade {'own' if is_self_rating else colour_class}",
        title=description,
        role="img",
        **components.build_aria_attributes(label=description),
    )


def format_percent(fraction: float | None) -> str:
    return "–" if fraction is None else f"{fraction:.0%}"


def build_agreement_cells(agreement: Agreement) -> list[Any]:
    kappa: list[Any] = [html.Span(agreement.no_kappa_reason, className="muted small")]
    if agreement.weighted_kappa is not None:
        small_sample_note = html.Span(" rough, from so few", className="muted small")
        kappa = [
            f"{agreement.weighted_kappa:.2f}",
            small_sample_note if agreement.pairs < MIN_STABLE_KAPPA_PAIRS else None,
        ]
    bias = "–" if agreement.bias is None else f"{agreement.bias:+.2f}"
    return [
        f"{agreement.pairs:,}",
        format_percent(agreement.exact),
        format_percent(agreement.within_one),
        kappa,
        bias,
    ]


def build_legend(entries: Iterable[tuple[str, str]]) -> Component:
    return html.Div(
        [html.Span([html.I(className=colour_class), name]) for name, colour_class in entries],
        className="legend",
    )
