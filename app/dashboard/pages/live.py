"""The live status pages for all rigs and for one session."""

from typing import Any

from app.dashboard import components
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.services.sessions import sessions


@register_page("/live", title="Live", roles=STAFF_ROLES, nav="Live", order=20, wide=True)
def render_live_rigs_page(viewer: Viewer) -> list[Any]:
    manage_button = (
        components.build_button("Rigs and tokens", href="/rigs", icon_name="lock")
        if viewer.role in MANAGER_ROLES
        else None
    )
    return [
        components.build_page_header(
            "Live", "Stress and load here are provisional. The debrief has the final ones.", manage_button
        ),
        components.build_widget("live/overview", components.build_loading_indicator(), class_name="stack"),
    ]


@register_page("/sessions/{session_id}/live", title="Live", tab="Live", order=30, wide=True)
def render_live_session_page(viewer: Viewer, session_id: str) -> list[Any]:
    if sessions.get_session(viewer, session_id).can_edit:
        content = components.build_widget(
            "live/session", components.build_loading_indicator(), class_name="stack", session=session_id
        )
    else:
        content = components.build_empty_state(
            "Only for those who run this session", "The debrief has all that was recorded.", icon_name="lock"
        )
    return [build_session_header(viewer, session_id, current_tab="Live"), content]
