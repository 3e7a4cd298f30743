"""The page for uploading a session's files and viewing their import status."""

from typing import Any

from dash import Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from app.core.formatting import format_duration
from app.dashboard import components
from app.dashboard.callbacks import declare_callback
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header, format_day
from app.dashboard.source_conflicts import build_conflict_notices
from app.readers.mapping import REMAPPABLE_FORMATS
from app.services.common.current_user import Viewer
from app.services.jobs.job_status import JobStatus
from app.services.recordings import files, placement
from app.services.recordings.files import FileInfo, RecordingInfo
from app.services.sessions import sessions
from app.services.sessions.sessions import SessionDetail

STATE_BADGES = {
    "reading": ("Reading", "info"),
    "failed": ("Not read", "bad"),
    "needs_owner": ("Whose is it?", "warn"),
    "ready": ("Read", "good"),
    "deleted": ("Deleted", "neutral"),
}


@register_page("/sessions/{session_id}/files", title="Files", tab="Files", order=60)
def render_files_page(viewer: Viewer, session_id: str) -> list[Any]:
    session = sessions.get_session(viewer, session_id)
    file_infos = files.list_files(viewer, session_id)
    debrief_button = components.build_button(
        "Open the debrief", kind="primary", icon_name="play", href=f"/sessions/{session_id}"
    )
    return [
        build_session_header(viewer, session_id, debrief_button, current_tab="Files"),
        components.build_widget("uploads", class_name="stack", session=session_id)
        if session.can_edit
        else None,
        html.Div(
            _build_file_cards(viewer, session, file_infos),
            id="file-cards",
            className="stack",
            **components.build_data_attributes(session=session_id),
        ),
        dcc.Store(id="files-shown", data=repr(file_infos)),
        dcc.Store(id="files-changed"),
        dcc.Interval(id="files-tick", interval=1000, disabled=not _has_active_jobs(file_infos)),
    ]


@declare_callback(
    Output("file-cards", "children"),
    Output("files-shown", "data"),
    Output("files-tick", "disabled"),
    Input("files-tick", "n_intervals"),
    Input("files-changed", "data"),
    State("file-cards", "data-session"),
    State("files-shown", "data"),
)
def refresh_file_cards(
    viewer: Viewer, _tick: int, _changed: object, session_id: str, displayed_repr: str
) -> tuple[Any, ...]:
    file_infos = files.list_files(viewer, session_id)
    if repr(file_infos) == displayed_repr:
        return no_update, no_update, not _has_active_jobs(file_infos)
    return (
        _build_file_cards(viewer, sessions.get_session(viewer, session_id), file_infos),
        repr(file_infos),
        not _has_active_jobs(file_infos),
    )


def _has_active_jobs(file_infos: list[FileInfo]) -> bool:
    return any(job.state in ("queued", "running") for file in file_infos for job in file.jobs)


def _build_file_cards(
    viewer: Viewer, session: SessionDetail, file_infos: list[FileInfo]
) -> list[Component | None]:
    if not file_infos and not session.can_edit:
        return [
            components.build_card(
                None,
                components.build_empty_state(
                    "No files yet", "The session's instructor adds them.", icon_name="file"
                ),
            )
        ]
    return [
        _build_date_mismatch_notice(viewer, session),
        *build_conflict_notices(viewer, session),
        *(_build_file_card(session, file) for file in file_infos),
    ]


def _build_date_mismatch_notice(viewer: Viewer, session: SessionDetail) -> Component | None:
    """Return a notice if the files were recorded on a different date than `session.day`.

    That date appears on the signed record, and defaults to the day on which the session was created.
    """
    day = placement.find_mismatched_day(viewer, session.id) if session.can_edit else None
    if day is None:
        return None
    url, body = f"/api/v1/sessions/{session.id}", {"day": day.isoformat()}
    text = (
        f"The files were recorded on {format_day(day)}, but this session is dated {format_day(session.day)}."
    )
    return components.build_notice(
        text, components.build_api_button("Use the files' date", "PATCH", url, body), tone="warn"
    )


def _format_file_size(size_bytes: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size_bytes >= scale:
            return f"{size_bytes / scale:.3g} {unit}"
    return f"{size_bytes} bytes"


def _build_file_card(session: SessionDetail, file: FileInfo) -> Component:
    url = f"/api/v1/sessions/{session.id}/files/{file.id}"
    actions = []
    if file.state != "deleted" and file.can_open:
        actions.append(
            components.build_button(
                "Original", kind="quiet small", icon_name="download", href=f"{url}/original"
            )
        )
    if (
        session.can_edit
        and file.can_open
        and any(recording.format in REMAPPABLE_FORMATS for recording in file.recordings)
    ):
        actions.append(
            components.build_button(
                "Columns", kind="quiet small", icon_name="edit", href=_build_mapping_page_url(session, file)
            )
        )
    has_audio = any(stream.kind == "audio" for recording in file.recordings for stream in recording.streams)
    if session.can_edit and has_audio and not _has_active_jobs([file]):
        voices_url = f"/sessions/{session.id}?voices=1"
        actions.append(
            components.build_button("Voices", kind="quiet small", icon_name="person", href=voices_url)
        )
    if session.can_edit:
        warning = (
            f"{file.name} and everything found in it will be removed from this session. Corrections and "
            "rulings on it are listed in the debrief as detached, until you discard them or upload it again."
        )
        actions.append(
            components.build_api_button(
                "Delete", "DELETE", url, confirmation=warning, kind="quiet small", icon_name="trash"
            )
        )
    title = html.Span(
        [components.build_icon("file"), file.name, components.build_badge(*STATE_BADGES[file.state])],
        className="row",
    )
    return components.build_card(
        title,
        *(_build_recording_summary(recording, file) for recording in file.recordings),
        _build_owner_row(session, file),
        *(_build_job_status(session, file, job) for job in file.jobs if job.state != "done"),
        actions=actions,
        key=file.id,
    )


def _build_mapping_page_url(session: SessionDetail, file: FileInfo) -> str:
    return f"/sessions/{session.id}/files/{file.id}/mapping"


def _build_recording_summary(recording: RecordingInfo, file: FileInfo) -> Component:
    duration_text = f"{format_duration(recording.duration_s)} long" if recording.duration_s else None
    summary = " · ".join(filter(None, [recording.label, duration_text, _format_file_size(file.size_bytes)]))
    notes = html.Ul([html.Li(note) for note in recording.notes], className="muted small")
    return html.Div([html.P(summary), notes], className="import-summary")


def _build_owner_row(session: SessionDetail, file: FileInfo) -> Component | None:
    if not file.has_physiology or file.state == "deleted":
        return None
    owner_attributes = components.build_data_attributes(owner_of=file.id)
    owner = next((member for member in session.crew if member.id == file.participant_id), None)
    if owner is None:
        set_owner_button = (
            components.build_button("Say whose it is", kind="primary small", **owner_attributes)
            if file.can_set_owner
            else None
        )
        return components.build_notice(
            "This is health data. It is analysed only once its owner has agreed.",
            set_owner_button,
            tone="warn",
        )
    change_button = (
        components.build_button("Change", kind="quiet small", icon_name="edit", **owner_attributes)
        if file.can_set_owner
        else None
    )
    text = f"{owner.name}{', at rest' if file.purpose == 'rest' else ''}. Consent is on record."
    return components.build_row(components.build_icon("person"), text, change_button)


def _build_job_status(session: SessionDetail, file: FileInfo, job: JobStatus) -> Component:
    if job.state != "failed":
        stage = "Waiting its turn" if job.state == "queued" else job.stage or f"{job.progress:.0%}"
        progress_bar = components.build_progress_bar(job.progress or None, job.title)
        return html.Div(
            [components.build_row(html.Strong(job.title), html.Span(stage, className="muted")), progress_bar],
            className="job",
        )
    recovery_buttons = [
        components.build_api_button("Retry", "POST", f"/api/v1/jobs/{job.id}/retry", kind="small")
    ]
    if job.error_code == "needs_mapping":
        recovery_buttons = [
            components.build_button(
                "Say what the columns are", kind="primary small", href=_build_mapping_page_url(session, file)
            )
        ]
    if job.kind == "import" and file.recordings:
        url = f"/api/v1/sessions/{session.id}/files/{file.id}/pending-mapping"
        recovery_buttons = [
            components.build_api_button("Keep the previous reading", "DELETE", url, kind="small")
        ]
    return components.build_notice(job.error, *(recovery_buttons if session.can_edit else []), tone="bad")
