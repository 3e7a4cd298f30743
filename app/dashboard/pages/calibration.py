"""The page for running a calibration at a rig and for a person's calibration history."""

from typing import Any
from urllib.parse import quote

from dash import Input, Output, dcc, html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.calibration_graphs import build_response_curves
from app.dashboard.callbacks import declare_callback, navigate_to_url
from app.dashboard.routing import register_page
from app.services.accounts import users
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.live import calibration_runs
from app.services.physiology import calibrations
from app.settings import get_settings

SUBTITLE = (
    "How this body rests and responds, so that stress and load are judged against the person's own values."
)


@register_page("/calibration", title="Calibration", nav="Calibration", order=25)
def render_calibration_page(viewer: Viewer, person: str = "") -> list[Any]:
    header = components.build_page_header("Calibration", SUBTITLE)
    if not get_settings().physiology:
        return [
            header,
            components.build_empty_state(
                "Physiology is turned off", "This installation records no body signals."
            ),
        ]
    if viewer.role not in STAFF_ROLES:
        return [header, _build_calibration_widget(viewer, viewer.id, viewer.name)]
    names = {user.id: user.name for user in users.list_people(viewer) if user.active}
    selected_user_id = person if person in names else None
    person_select = components.build_select_field(
        "Person", "calibration-person", names, selected_user_id, placeholder="Choose someone"
    )
    if selected_user_id is None:
        return [
            header,
            person_select,
            components.build_empty_state(
                "Who is at the rig?", "Choose the person above.", icon_name="person"
            ),
        ]
    return [
        header,
        person_select,
        _build_calibration_widget(viewer, selected_user_id, names[selected_user_id]),
    ]


def _build_calibration_widget(viewer: Viewer, user_id: str, name: str) -> Any:
    widget_data = {
        "person": user_id,
        "who": name,
        "own": user_id == viewer.id,
        "consents": calibration_runs.has_physiology_consent(viewer, user_id),
    }
    # The widget writes the selection and fills the history; `render_curves` fills the element between them.
    return components.build_stack(
        components.build_widget(
            "calibration/page", components.build_loading_indicator(), class_name="stack", **widget_data
        ),
        dcc.Store(id="calibration-selection"),
        html.Div(id="calibration-curves"),
        html.Div(id="calibration-history"),
    )


@declare_callback(Output("calibration-curves", "children"), Input("calibration-selection", "data"))
def render_curves(viewer: Viewer, selection: dict[str, str] | None) -> Component | None:
    """`selection` holds `user_id` and `calibration_id`, or is None when the person has no calibration."""
    if not selection:
        return None
    entries = calibrations.list_calibrations(viewer, str(selection.get("user_id")))
    entry = next((entry for entry in entries if entry.id == selection.get("calibration_id")), None)
    return build_response_curves(entry) if entry else None


@declare_callback(Input("calibration-person", "value"))
def select_person(viewer: Viewer, user_id: str | None) -> None:
    navigate_to_url(f"/calibration?person={quote(user_id or '')}")
