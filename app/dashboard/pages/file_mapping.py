"""The pages for mapping the columns of an uploaded table and for saved mappings."""

from typing import Any
from urllib.parse import urlencode

from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.readers.mapping import TableMapping
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.recordings import saved_mappings


@register_page("/sessions/{session_id}/files/{file_id}/mapping", title="What the columns are")
def render_file_mapping_page(viewer: Viewer, session_id: str, file_id: str) -> list[Any]:
    saved_mappings_button = (
        components.build_button("Saved mappings", kind="quiet", href="/mappings")
        if viewer.role in STAFF_ROLES
        else None
    )
    return [
        build_session_header(viewer, session_id, saved_mappings_button, current_tab="Files"),
        components.build_widget("mapping", class_name="stack", session=session_id, file=file_id),
    ]


@register_page("/mappings", title="Saved mappings", roles=STAFF_ROLES)
def render_saved_mappings_page(viewer: Viewer) -> list[Any]:
    rows = [
        (
            mapping.name,
            ", ".join(mapping.headings) or "None: choose it by name",
            mapping.describe_columns(),
            _build_delete_button(mapping),
        )
        for mapping in saved_mappings.list_mappings()
    ]
    table = components.build_table(
        ["Name", "Known by the headings", "Reads", "Actions"], rows, label="Saved mappings"
    )
    empty_state = components.build_empty_state(
        "None yet", "Upload a table that Crosscheck does not know, and say what its columns are."
    )
    return [
        components.build_page_header(
            "Saved mappings", "A table with the same headings is read without asking again."
        ),
        components.build_card(None, table if rows else empty_state),
    ]


def _build_delete_button(mapping: TableMapping) -> Component:
    return components.build_api_button(
        "Forget",
        "DELETE",
        f"/api/v1/mappings?{urlencode({'name': mapping.name})}",
        confirmation=(
            f"Tables like {mapping.name} will need a mapping again. Files already read stay as they are."
        ),
        kind="quiet small",
        icon_name="trash",
    )
