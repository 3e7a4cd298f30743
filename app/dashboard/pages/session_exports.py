"""The page that lists the exports of a session that are available to the current user."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.grade_components import build_download_button
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header
from app.services.common.current_user import Viewer
from app.services.grading import exports, signed_records
from app.services.grading.signed_records import PilotSignatures


@register_page("/sessions/{session_id}/export", title="Export", tab="Export", order=80)
def render_exports_page(viewer: Viewer, session_id: str) -> list[Any]:
    pilots, contents = (
        signed_records.list_signatures(viewer, session_id),
        exports.get_export_availability(viewer, session_id),
    )
    session_url = f"/api/v1/sessions/{session_id}"

    def build_table_links(subject: str, has_data: bool) -> dict[str, str]:
        return {
            extension.upper(): f"{session_url}/exports/{subject}.{extension}"
            for extension in ("csv", "json")
            if has_data
        }

    transcript_url = f"{session_url}/exports/transcript.vtt"
    subtitle_rows = [
        _build_export_row(
            f"Subtitles for recording {number}",
            "The transcript, timed to that sound or video file.",
            {"WebVTT": f"{transcript_url}?stream_id={stream_id}"},
        )
        for number, stream_id in enumerate(contents.sound_ids if contents.transcript else (), 1)
    ]
    has_grades = any(pilot.versions for pilot in pilots)
    data_rows = [
        _build_export_row(
            "Grades",
            "Each signed grade that you may see, with its reason.",
            build_table_links("grades", has_grades),
            is_withheld=any(pilot.withheld for pilot in pilots),
        ),
        _build_export_row(
            "Evidence",
            "Each finding, with its time, behaviours and ruling.",
            build_table_links("evidence", contents.evidence),
        ),
        _build_export_row(
            "Signals",
            "The physiology that you may see, and flight data, second by second.",
            build_table_links("signals", contents.signals),
        ),
        _build_export_row(
            "Transcript",
            "What was said, and by whom.",
            {"WebVTT": transcript_url} if contents.transcript else {},
        ),
    ]
    return [
        build_session_header(viewer, session_id, current_tab="Export"),
        components.build_columns(
            components.build_card(
                "Documents", *(line for pilot in pilots for line in _build_document_rows(session_url, pilot))
            ),
            components.build_card("Data", *data_rows, *subtitle_rows),
        ),
    ]


def _build_document_rows(session_url: str, pilot: PilotSignatures) -> list[Component]:
    report_links = {"PDF": f"{session_url}/crew/{pilot.participant_id}/report.pdf"}
    rows = [
        _build_export_row(
            f"Report: {pilot.name}", "In plain words, with the timeline and the evidence.", report_links
        )
    ]
    for record in pilot.versions:
        links = {
            extension.upper(): f"/api/v1/records/{record.id}/record.{extension}"
            for extension in ("pdf", "json")
        }
        title = f"{'Signed record' if record.kind == 'record' else 'Second grading'}: {pilot.name}"
        rows.append(
            _build_export_row(title, f"Version {record.version}, signed by {record.instructor}.", links)
        )
    if pilot.withheld:
        rows.append(
            _build_export_row(
                f"Signed grades: {pilot.name}",
                "They open once you have given your own ratings.",
                {},
                is_withheld=True,
            )
        )
    return rows


def _build_export_row(
    title: str, description: str, links: Mapping[str, str], *, is_withheld: bool = False
) -> Component:
    buttons = [
        build_download_button(
            label, href, "small", **components.build_aria_attributes(label=f"{title} as {label}")
        )
        for label, href in links.items()
    ]
    text_block = html.Div([html.H3(title), html.P(description, className="muted small")])
    badge = components.build_badge("Not open yet" if is_withheld else "Nothing yet")
    return html.Div([text_block, components.build_row(*buttons or [badge])], className="setting")
