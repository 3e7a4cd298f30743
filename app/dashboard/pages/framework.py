"""The page for viewing and replacing the competency framework."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.routing import register_page
from app.scenarios.framework import REQUIRED_COLUMNS, Competency
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.services.scenarios import editing as library

DEFAULT_NOTE = (
    "The ICAO/IATA competencies. The labels are model-written paraphrases, not the official text, and "
    "operators renumber the OBs: check both against your manuals."
)


@register_page("/framework", title="Competency framework", roles=STAFF_ROLES)
def render_framework_page(viewer: Viewer) -> list[Any]:
    framework_text = library.get_framework(viewer)
    is_manager = viewer.role in MANAGER_ROLES
    restore_button = components.build_api_button(
        "Go back to the default",
        "DELETE",
        "/api/v1/framework",
        confirmation="Use the default framework for new sessions?",
    )
    file_widget = components.build_widget(
        "scenario/framework", text=framework_text.text, manages="yes" if is_manager else None
    )
    instructions = (
        f"A framework is a CSV file with the columns {', '.join(REQUIRED_COLUMNS)}. "
        "It applies to new sessions; "
        f"the others keep theirs.{'' if is_manager else ' The head of training can replace it.'}"
    )
    return [
        components.build_page_header(
            "Competency framework",
            DEFAULT_NOTE if framework_text.is_default else "Your own framework.",
            restore_button if is_manager and not framework_text.is_default else None,
        ),
        _build_unknown_obs_notice(viewer),
        components.build_card(None, components.build_muted_text(instructions), file_widget),
        html.Div(
            [_build_competency_card(competency) for competency in framework_text.framework.competencies],
            className="framework-cards",
        ),
    ]


def _build_unknown_obs_notice(viewer: Viewer) -> Component | None:
    titles = [scenario.title for scenario in library.list_scenarios(viewer) if scenario.unknown_obs]
    message = (
        f"These scenarios use OBs that this framework lacks: {'; '.join(titles)}. Copy and renumber them."
    )
    return (
        components.build_notice(
            message, components.build_button("Scenarios", kind="small", href="/scenarios"), tone="warn"
        )
        if titles
        else None
    )


def _build_competency_card(competency: Competency) -> Component:
    behaviors = components.build_definition_list(
        {behavior.id: behavior.label for behavior in competency.behaviors}
    )
    return components.build_card(f"{competency.code} · {competency.name}", behaviors)
