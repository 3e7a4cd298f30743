"""The instructor's page in the simulator."""

from typing import Any

from app.core.errors import PermissionDeniedError
from app.dashboard import components
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.sessions import sessions


@register_page(
    "/sessions/{session_id}/simulator",
    title="In the simulator",
    roles=STAFF_ROLES,
    tab="Simulator",
    order=28,
    wide=True,
)
def render_simulator_page(viewer: Viewer, session_id: str) -> list[Any]:
    if not sessions.get_session(viewer, session_id).can_edit:
        raise PermissionDeniedError("Only the people who run this session can mark it.")
    tablet_button = components.build_button(
        "Use a tablet", icon_name="tablet", id="use-tablet", disabled=True
    )
    return [
        build_session_header(viewer, session_id, tablet_button, current_tab="Simulator"),
        components.build_widget("simulator", class_name="simulator always-dark", session=session_id),
    ]
