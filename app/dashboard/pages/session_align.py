"""The page for aligning a session's recordings on one timeline."""

from typing import Any

from app.dashboard import components
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.services.common.current_user import Viewer
from app.services.sessions import sessions


@register_page("/sessions/{session_id}/align", title="Align", tab="Align", order=70)
def render_alignment_page(viewer: Viewer, session_id: str) -> list[Any]:
    debrief_button = components.build_button(
        "Open the debrief", kind="primary", icon_name="play", href=f"/sessions/{session_id}"
    )
    header = build_session_header(viewer, session_id, debrief_button, current_tab="Align")
    if not sessions.get_session(viewer, session_id).can_edit:
        message = "The people who run this session line its recordings up."
        return [
            header,
            components.build_card(
                None, components.build_empty_state("Nothing to do here", message, icon_name="clock")
            ),
        ]
    return [header, components.build_widget("align", class_name="stack", session=session_id)]
