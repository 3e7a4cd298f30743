"""UI components that all pages share. Tones: neutral, info, good, warn, bad."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard.controls import Choices, Select, TextInput

TONE_ICONS = {"neutral": "dash", "info": "info", "good": "check", "warn": "alert", "bad": "cross"}


def build_data_attributes(**values: object) -> dict[str, Any]:
    """Return `data-*` attributes for the `values` that are not None."""
    return {
        f"data-{name.replace('_', '-')}": str(value) for name, value in values.items() if value is not None
    }


def build_aria_attributes(**values: object) -> dict[str, Any]:
    return {f"aria-{name}": str(value) for name, value in values.items() if value is not None}


def build_icon(name: str) -> Component:
    """Return the icon `name`, which must be defined in static/style/icons.css."""
    return html.Span(className=f"icon icon-{name}", **build_aria_attributes(hidden="true"))


def build_page_header(title: Any, subtitle: Any = None, *actions: Any) -> Component:
    heading = html.Div([html.H1(title), html.P(subtitle, className="muted") if subtitle else None])
    return html.Div([heading, build_row(*actions)], className="page-header")


def build_card(title: Any, *children: Any, actions: Sequence[Any] = (), **props: Any) -> Component:
    header = html.Div([html.H2(title), build_row(*actions)], className="card-head") if title else None
    return html.Section([header, *children], className="card", **props)


def build_row(*children: Any, **props: Any) -> Component:
    return html.Div(list(children), className="row", **props)


def build_stack(*children: Any, **props: Any) -> Component:
    return html.Div(list(children), className="stack", **props)


def build_columns(*children: Any, **props: Any) -> Component:
    """Lay out `children` as columns, which stack vertically on a narrow screen."""
    return html.Div(list(children), className="columns", **props)


def build_muted_text(text: Any) -> Component:
    return html.P(text, className="muted")


def build_button(
    label: Any, *, kind: str = "plain", icon_name: str | None = None, href: str | None = None, **props: Any
) -> Component:
    """Return a button, or a link if `href` is set.

    `kind` is plain, primary, quiet or danger, optionally followed by " small" or " large".
    """
    children = [build_icon(icon_name) if icon_name else None, label]
    if href:
        return html.A(children, href=href, className=f"button {kind}", **props)
    return html.Button(children, type="button", className=f"button {kind}", **props)


def build_api_button(
    label: Any,
    method: str,
    url: str,
    body: Mapping[str, Any] | None = None,
    *,
    confirmation: str | None = None,
    redirect_url: str | None = None,
    **props: Any,
) -> Component:
    """Return a button that sends an API request, after a dialog with `confirmation` if that is set.

    It then navigates to `redirect_url`, or renders the current page again if that is None.
    """
    request = json.dumps({"method": method, "url": url, "body": body})
    return build_button(
        label, **build_data_attributes(request=request, confirm=confirmation, then=redirect_url), **props
    )


def build_field(label: str, control: Component, hint: Any = None) -> Component:
    """Return `control` with `label` above it. `control` must have an id."""
    if isinstance(control, Choices):
        return html.Fieldset([html.Legend(label), control, _build_hint(hint)], className="field")
    control_id = control.id if isinstance(control.id, str) else _serialise_pattern_id(control.id)
    return html.Div([html.Label(label, htmlFor=control_id), control, _build_hint(hint)], className="field")


def _build_hint(hint: Any) -> Component | None:
    return html.P(hint, className="hint") if hint else None


def _serialise_pattern_id(pattern_id: Mapping[str, Any]) -> str:
    return json.dumps(pattern_id, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def build_options(labels: Mapping[Any, str]) -> list[dict[str, Any]]:
    """Convert `labels`, keyed by value, to the format of a control's `options` property."""
    return [{"value": value, "label": label} for value, label in labels.items()]


def build_text_field(label: str, id: Any, value: Any = None, *, hint: Any = None, **props: Any) -> Component:
    """Return a labelled text input.

    `props` takes input attributes (`type="date"`, `maxLength`), `rows` for a textarea, and `debounce`.
    """
    return build_field(label, TextInput(id=id, value="" if value is None else value, **props), hint)


def build_select_field(
    label: str, id: Any, options: Mapping[Any, str], value: Any = None, *, hint: Any = None, **props: Any
) -> Component:
    """Return a labelled select. `options` maps each value to its label.

    `props` takes `placeholder` and `clearable`.
    """
    return build_field(label, Select(id=id, options=build_options(options), value=value, **props), hint)


def build_choice_field(
    label: str, id: Any, options: Mapping[Any, str], value: Any = None, *, hint: Any = None, **props: Any
) -> Component:
    """Return labelled radio buttons, or checkboxes with `multi=True`."""
    return build_field(
        label,
        Choices(id=id, options=build_options(options), value=value, className="choices", **props),
        hint,
    )


def build_checkbox(label: str, id: Any, *, checked: bool = False) -> Component:
    """Return a checkbox whose `value` is a list that is empty unless it is checked."""
    return Choices(id=id, options=build_options({"yes": label}), value=["yes"] if checked else [], multi=True)


def build_table(headings: Sequence[Any], rows: Iterable[Sequence[Any]], *, label: str) -> Component:
    head = html.Thead(html.Tr([html.Th(heading, scope="col") for heading in headings]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in cells]) for cells in rows])
    return html.Div(
        html.Table([head, body]),
        className="table",
        role="group",
        tabIndex=0,
        **build_aria_attributes(label=label),
    )


def build_definition_list(pairs: Mapping[str, Any]) -> Component:
    return html.Dl(
        [element for name, value in pairs.items() for element in (html.Dt(name), html.Dd(value))],
        className="facts",
    )


def build_badge(text: Any, tone: str = "neutral") -> Component:
    icon_element = build_icon(TONE_ICONS[tone]) if tone in ("good", "warn", "bad") else None
    return html.Span([icon_element, text], className=f"badge tone-{tone}")


def build_notice(message: Any, *actions: Any, tone: str = "info") -> Component:
    children = [build_icon(TONE_ICONS[tone]), html.Div(message, className="notice-text"), *actions]
    return html.Div(children, className=f"notice tone-{tone}", role="alert" if tone == "bad" else "status")


def build_empty_state(title: str, message: Any, *actions: Any, icon_name: str = "inbox") -> Component:
    return html.Div(
        [build_icon(icon_name), html.H2(title), build_muted_text(message), build_row(*actions)],
        className="empty",
    )


def build_loading_indicator(label: str = "Loading") -> Component:
    return html.Div([html.Span(className="spinner"), label], className="loading", role="status")


def build_progress_bar(fraction: float | None, label: str) -> Component:
    """Return a progress bar, which is indeterminate if `fraction` is None."""
    value_props = {} if fraction is None else {"value": f"{fraction:.3f}"}
    return html.Progress(max="1", **value_props, **build_aria_attributes(label=label))


def build_widget(name: str, *children: Any, class_name: str = "", **values: object) -> Component:
    """Return an element that static/NAME.js initialises: `export default function (element, signal)`.

    `values` are available in `element.dataset`, and `signal` aborts when the element is removed.
    """
    return html.Div(list(children), className=class_name, **build_data_attributes(widget=name, **values))
