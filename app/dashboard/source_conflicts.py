"""The notices of the Files page for sources that supply the same measurement."""

from dash import html
from dash.development.base_component import Component

from app.core.formatting import format_duration
from app.dashboard import components
from app.services.common.current_user import Viewer
from app.services.recordings import sensor_sources
from app.services.recordings.sensor_sources import SourceConflict
from app.services.sessions.sessions import SessionDetail


def build_conflict_notices(viewer: Viewer, session: SessionDetail) -> list[Component]:
    return [
        _build_notice(session, conflict) for conflict in sensor_sources.list_conflicts(viewer, session.id)
    ]


def _build_notice(session: SessionDetail, conflict: SourceConflict) -> Component:
    owner_name = next(member.name for member in session.crew if member.id == conflict.participant_id)
    if conflict.overlap_s:
        extent = f" over the same {format_duration(conflict.overlap_s)}"
    else:
        extent = "" if conflict.measurements == ("a profile",) else " at rest"
    description = html.P(
        [
            f"{conflict.used_name} and {conflict.unused_name} both hold "
            f"{' and '.join(conflict.measurements)} for {owner_name}{extent}. ",
            html.Strong(f"{conflict.used_name} is used."),
        ]
    )
    url = f"/api/v1/sessions/{session.id}/preferred-sources"
    confirm_button = components.build_api_button(
        f"Keep {conflict.used_name}", "PUT", f"{url}/{conflict.used_id}", kind="small"
    )
    switch_button = components.build_api_button(
        f"Use {conflict.unused_name}", "PUT", f"{url}/{conflict.unused_id}", kind="small"
    )
    actions = (
        components.build_row(None if conflict.confirmed else confirm_button, switch_button)
        if session.can_edit
        else None
    )
    return components.build_notice(
        html.Div([description, actions], className="source-conflict"),
        tone="info" if conflict.confirmed else "warn",
    )
