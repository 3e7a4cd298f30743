"""The pages for listing, viewing, editing and previewing scenarios."""

from datetime import UTC, datetime
from typing import Any

from dash import html
from dash.development.base_component import Component

from app.core.errors import NotFoundError
from app.dashboard import components
from app.dashboard.routing import register_page
from app.dashboard.session_header import format_day
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.scenarios import editing as library
from app.services.scenarios.builder.choices import PROCEDURE_TITLES
from app.services.scenarios.editing import ScenarioSummary, ScenarioText

SCENARIOS_PATH = "/scenarios"


@register_page(SCENARIOS_PATH, title="Scenarios", nav="Scenarios", roles=STAFF_ROLES, order=40)
def render_scenario_list_page(viewer: Viewer) -> list[Any]:
    subtitle = "What a crew is expected to say and to catch. Build a lesson to set your own."
    framework_button = components.build_button("Competency framework", href="/framework")
    new_lesson_button = components.build_button(
        "New lesson", kind="primary", icon_name="plus", href=f"{SCENARIOS_PATH}/lessons/new"
    )
    rows = map(
        _build_scenario_cells,
        sorted(library.list_scenarios(viewer), key=lambda summary: (summary.built_in, summary.title)),
    )
    table = components.build_table(
        ["Scenario", "Threats", "Expected calls", "Actions"], rows, label="Scenarios"
    )
    return [
        components.build_page_header("Scenarios", subtitle, framework_button, new_lesson_button),
        components.build_card(None, table),
    ]


@register_page("/scenarios/{name}", title="Scenario", roles=STAFF_ROLES, wide=True)
def render_scenario_page(viewer: Viewer, name: str, version: str = "") -> list[Any]:
    scenario_text = _get_scenario_version(viewer, name, version)
    summary = scenario_text.summary
    latest_version = scenario_text.versions[0].number if scenario_text.versions else None
    subtitle = (
        "Built in: copy it to change it."
        if summary.built_in
        else f"Version {scenario_text.version} of {latest_version}"
    )
    return [
        components.build_page_header(
            summary.title,
            subtitle,
            _build_builder_button(summary, "plain", version),
            _build_copy_button(summary, "primary" if summary.built_in else "plain"),
        ),
        components.build_widget(
            "scenario/editor",
            text=scenario_text.text,
            scenario=name,
            based_on=latest_version,
            locked="yes" if summary.built_in else None,
        ),
        None if summary.built_in else _build_versions_card(scenario_text),
    ]


@register_page("/scenarios/{name}/copy", title="New scenario", roles=STAFF_ROLES, wide=True)
def render_scenario_copy_page(viewer: Viewer, name: str) -> list[Any]:
    if (original := library.get_scenario(viewer, name)).summary.is_lesson:
        return _build_new_lesson_layout(original.text)
    subtitle = "Give it a name and a title, change what you need, and try it before you save."
    return [
        components.build_page_header(
            "New scenario", subtitle, components.build_button("Cancel", kind="quiet", href=SCENARIOS_PATH)
        ),
        components.build_widget("scenario/editor", text=library.build_scenario_copy(viewer, name)),
    ]


@register_page("/scenarios/lessons/new", title="New lesson", roles=STAFF_ROLES)
def render_new_lesson_page(viewer: Viewer, procedures: str = "") -> list[Any]:
    procedures = procedures if procedures in PROCEDURE_TITLES else next(iter(PROCEDURE_TITLES))
    return _build_new_lesson_layout(library.get_scenario(viewer, procedures).text)


@register_page("/scenarios/{name}/builder", title="Lesson", roles=STAFF_ROLES)
def render_lesson_page(viewer: Viewer, name: str, version: str = "") -> list[Any]:
    scenario_text = _get_scenario_version(viewer, name, version)
    if scenario_text.summary.built_in:
        return render_new_lesson_page(viewer, name)
    latest_version = scenario_text.versions[0].number
    return [
        components.build_page_header(
            scenario_text.summary.title,
            f"Version {scenario_text.version} of {latest_version}",
            components.build_button("Versions and YAML", kind="quiet", href=f"{SCENARIOS_PATH}/{name}"),
            components.build_button("Use in a new session", href=f"/sessions/new?scenario={name}"),
        ),
        components.build_widget(
            "lesson/builder", text=scenario_text.text, scenario=name, based_on=latest_version
        ),
    ]


def _build_new_lesson_layout(text: str) -> list[Any]:
    subtitle = "Choose what the crew flies and what is expected of them. Try it before you save."
    return [
        components.build_page_header("New lesson", subtitle),
        components.build_widget("lesson/builder", text=text),
    ]


def _get_scenario_version(viewer: Viewer, name: str, version: str) -> ScenarioText:
    if version and not (version.isdecimal() and len(version) < 7):
        raise NotFoundError(f"This scenario has no version {version[:100]!r}.")
    return library.get_scenario(viewer, name, int(version) if version else None)


def _build_builder_button(summary: ScenarioSummary, kind: str, version: str = "") -> Component | None:
    if summary.built_in and summary.name not in PROCEDURE_TITLES:
        return None
    label = "Build a lesson" if summary.built_in else "Open in the builder"
    return components.build_button(
        label,
        kind=kind,
        icon_name="edit",
        href=f"{SCENARIOS_PATH}/{summary.name}/builder" + (f"?version={version}" if version else ""),
        **components.build_aria_attributes(label=f"{label}: {summary.title}"),
    )


def _build_copy_button(summary: ScenarioSummary, kind: str) -> Component:
    href = f"/scenarios/{summary.name}/copy"
    return components.build_button(
        "Copy",
        kind=kind,
        icon_name="plus",
        href=href,
        **components.build_aria_attributes(label=f"Copy {summary.title}"),
    )


def _build_scenario_cells(summary: ScenarioSummary) -> list[Any]:
    title = components.build_row(
        html.A(summary.title, href=f"/scenarios/{summary.name}{'/builder' if summary.is_lesson else ''}"),
        components.build_badge("Built in") if summary.built_in else None,
        components.build_badge("Uses OBs that the framework lacks", "warn") if summary.unknown_obs else None,
    )
    description = html.Div(summary.description, className="muted small scenario-about")
    buttons = [_build_builder_button(summary, "small"), _build_copy_button(summary, "small")]
    return [
        [title, description],
        summary.threats,
        summary.calls,
        html.Div(buttons, className="scenario-actions"),
    ]


def _build_versions_card(scenario_text: ScenarioText) -> Component:
    rows = [
        [
            html.A(
                f"Version {version.number}",
                href=f"/scenarios/{scenario_text.summary.name}?version={version.number}",
            ),
            format_day(datetime.fromtimestamp(version.created_utc_s, UTC).astimezone().date()),
            version.author_name,
        ]
        for version in scenario_text.versions
    ]
    return components.build_card(
        "Versions",
        components.build_muted_text(
            "A session keeps the version that it was judged by, until you change that under its Details."
        ),
        components.build_table(["Version", "Saved", "By"], rows, label="Versions"),
    )
