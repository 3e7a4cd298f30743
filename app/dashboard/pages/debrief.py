"""The debrief page. static/debrief.js renders its panels, which must stay in sync with playback."""

from typing import Any

from app.dashboard import components
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.services.common.current_user import Viewer


@register_page("/sessions/{session_id}", title="Debrief", tab="Debrief", order=10, wide=True)
def render_debrief_page(
    viewer: Viewer, session_id: str, t: str | None = None, screen: str = "", voices: str = ""
) -> list[Any]:
    """Render the debrief. `t` is the initial playback position, in seconds from the scenario's start.

    `voices=1` opens the dialog in which voices are named.
    """
    page_url = f"/sessions/{session_id}"
    is_shared_screen = screen == "1"
    if is_shared_screen:
        actions = [
            components.build_badge("Shared screen", "info"),
            components.build_button("Stop sharing", kind="small", href=page_url, id="share"),
        ]
    else:
        hint = "Hides grades, private notes and any physiology that its owner has not chosen to show"
        actions = [
            components.build_button(
                "Share screen",
                kind="small",
                icon_name="screen",
                href=f"{page_url}?screen=1",
                title=hint,
                id="share",
            )
        ]
    return [
        build_session_header(viewer, session_id, *actions, current_tab="Debrief"),
        components.build_widget(
            "debrief",
            class_name="room",
            session=session_id,
            at=t,
            screen=int(is_shared_screen),
            voices=voices,
        ),
    ]
