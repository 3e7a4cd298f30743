"""The administration pages: jobs, the retention policy and the audit log."""

from typing import Any

from dash import Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from app.core.errors import ConflictError, InvalidInputError
from app.dashboard import components
from app.dashboard.callbacks import declare_callback, reload_page, show_toast
from app.dashboard.routing import register_page
from app.dashboard.timestamps import format_timestamp
from app.services.common import audit
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.jobs import job_status
from app.services.jobs.job_status import JobStatus
from app.services.privacy import retention

REFRESH_INTERVAL_MS = 3000
TABS = {"/system": "Jobs", "/system/lifetimes": "Lifetimes", "/system/audit": "Audit log"}


def _build_system_page(path: str, *content: Any) -> list[Any]:
    links = [
        html.A(
            name,
            href=tab_path,
            **components.build_aria_attributes(current="page" if tab_path == path else None),
        )
        for tab_path, name in TABS.items()
    ]
    return [
        components.build_page_header("System"),
        html.Nav(links, className="tabs", **components.build_aria_attributes(label="System")),
        *content,
    ]


@register_page("/system", title="Jobs", nav="System", roles=MANAGER_ROLES, order=90)
def render_jobs_page(viewer: Viewer) -> list[Any]:
    return _build_system_page(
        "/system",
        dcc.Interval("jobs-clock", REFRESH_INTERVAL_MS),
        components.build_card(None, html.Div(_build_job_table(viewer), id="jobs")),
    )


def _build_job_status(job: JobStatus) -> Any:
    if job.state == "running":
        return components.build_stack(
            components.build_progress_bar(job.progress or None, job.title), job.stage
        )
    if job.state == "failed":
        retry_button = components.build_api_button(
            "Retry", "POST", f"/api/v1/jobs/{job.id}/retry", kind="plain small"
        )
        return components.build_stack(
            components.build_row(components.build_badge("Failed", "bad"), retry_button), job.error
        )
    return (
        components.build_badge("Done", "good")
        if job.state == "done"
        else components.build_row(components.build_badge("Waiting"), job.stage)
    )


def _build_job_table(viewer: Viewer) -> Component:
    rows = [
        [
            html.A(job.title, href=f"/sessions/{job.session_id}/files") if job.session_id else job.title,
            _build_job_status(job),
            job.attempt,
            format_timestamp(job.updated_utc_s),
        ]
        for job in job_status.list_jobs(viewer)
    ]
    if not rows:
        return components.build_empty_state(
            "No jobs yet", "Reading, transcribing and analysing files show up here."
        )
    return components.build_table(["Job", "State", "Tries", "Last change"], rows, label="Jobs")


@declare_callback(Output("jobs", "children"), Input("jobs-clock", "n_intervals"))
def refresh_jobs(viewer: Viewer, _: int) -> Component:
    return _build_job_table(viewer)


@register_page("/system/lifetimes", title="Lifetimes", roles=MANAGER_ROLES)
def render_retention_page(viewer: Viewer) -> list[Any]:
    policy, is_read_only = retention.load_retention_policy(), viewer.role != "admin"
    input_props = {"type": "number", "min": 1, "disabled": is_read_only}
    form = components.build_card(
        "How long things are kept",
        components.build_muted_text(
            "Empty means until someone deletes it. What is past its lifetime is deleted within the hour."
        ),
        components.build_text_field(
            "Recordings: days from the upload",
            "lifetime-recordings",
            policy.recordings_days,
            hint="Sound, video, logs and sensor data, with their transcripts and results.",
            **input_props,
        ),
        components.build_text_field(
            "Signed records: days from the last signature",
            "lifetime-records",
            policy.records_days,
            hint="A signed record keeps its own copy of the evidence, so it outlives the recordings.",
            **input_props,
        ),
        html.Div(id="lifetime-problem"),
        components.build_muted_text("Only an administrator can change these.") if is_read_only else None,
        components.build_row(
            components.build_button("Save", kind="primary", id="lifetime-save", disabled=is_read_only)
        ),
    )
    confirmation = components.build_card(
        "Set these lifetimes?",
        components.build_stack(id="lifetime-warning", role="status"),
        dcc.Store("lifetime-displayed"),
        components.build_row(
            components.build_button("Set these lifetimes", kind="danger", id="lifetime-confirm")
        ),
    )
    return _build_system_page(
        "/system/lifetimes",
        components.build_columns(form, html.Div(confirmation, id="lifetime-confirmation", hidden=True)),
    )


def _parse_day_count(input_value: object) -> int | None:
    try:
        return None if input_value in ("", None) else int(str(input_value))
    except ValueError:
        raise InvalidInputError(f"“{input_value}” is not a whole number of days.") from None


def _describe_retention(subject: str, days: int | None, origin: str, consequence: str) -> Component:
    if days is None:
        return html.P([html.Strong(f"{subject}: no lifetime."), " Kept until someone deletes them."])
    return html.P(
        [html.Strong(f"{subject}: {days:,} day{'s' * (days != 1)} from {origin}."), f" {consequence}"]
    )


def _build_confirmation(viewer: Viewer, policy: retention.RetentionPolicy) -> list[Component]:
    recording_count, record_count = retention.count_expired(viewer, policy)
    expired_summary = (
        f"{recording_count:,} recording{'s' * (recording_count != 1)} and "
        f"{record_count:,} signed record{'s' * (record_count != 1)}"
    )
    return [
        _describe_retention(
            "Recordings",
            policy.recordings_days,
            "the upload",
            "Then sound, video, logs and sensor data are deleted, with their transcripts and results.",
        ),
        _describe_retention(
            "Signed records",
            policy.records_days,
            "the last signature",
            "Then every version is deleted, with the self-assessment and comments.",
        ),
        components.build_notice(
            f"Already past these lifetimes, and deleted within the hour: {expired_summary}. "
            "This cannot be undone.",
            tone="warn",
        ),
    ]


@declare_callback(
    Output("lifetime-warning", "children"),
    Output("lifetime-displayed", "data"),
    Output("lifetime-confirmation", "hidden"),
    Input("lifetime-save", "n_clicks"),
    Input("lifetime-recordings", "value"),
    Input("lifetime-records", "value"),
    error_id="lifetime-problem",
)
def show_confirmation(
    viewer: Viewer, save_count: int | None, recordings: object, records: object
) -> tuple[list[Component], dict[str, int | None], bool]:
    """Show the confirmation after the first click on Save, and update it on every edit of the fields."""
    if not save_count:
        raise PreventUpdate
    try:
        policy = retention.RetentionPolicy(_parse_day_count(recordings), _parse_day_count(records))
        return _build_confirmation(viewer, policy), vars(policy), False
    except InvalidInputError:
        set_props("lifetime-confirmation", {"hidden": True})
        raise


@declare_callback(
    Input("lifetime-confirm", "n_clicks"),
    State("lifetime-recordings", "value"),
    State("lifetime-records", "value"),
    State("lifetime-displayed", "data"),
    error_id="lifetime-problem",
)
def save_retention_policy(
    viewer: Viewer, _: int, recordings: object, records: object, displayed_policy: object
) -> None:
    """Save only if the fields equal `displayed_policy`, the values that the confirmation stated."""
    policy = retention.RetentionPolicy(_parse_day_count(recordings), _parse_day_count(records))
    if vars(policy) != displayed_policy:
        raise ConflictError(
            "Nothing was saved, because the days had just changed. Check them and confirm again."
        )
    retention.set_retention_policy(viewer, policy)
    show_toast("Saved.")
    reload_page()


def _build_filter_link(label: str | None, subject_id: str | None) -> Any:
    return html.A(label, href=f"/system/audit?about={subject_id}") if subject_id else label


def _describe_target(entry: audit.AuditEntry) -> Any:
    if entry.session_id is None and entry.person_id is None:
        return _build_filter_link(
            entry.target_name or (entry.target_id and "Related entries"), entry.target_id
        )
    session = _build_filter_link(entry.session_title or "a private or deleted session", entry.session_id)
    if entry.person_id is None:
        return session
    person = _build_filter_link(entry.target_name or "An erased person", entry.person_id)
    return html.Span([person, " in ", session]) if entry.session_id else person


def _describe_filter(entries: list[audit.AuditEntry], subject_id: str) -> str:
    """Return the heading of the log filtered by `subject_id`, with the name that `entries` give it."""
    names = (
        name
        for entry in entries
        for named_id, name in (
            (entry.actor_id, entry.actor_name),
            (entry.person_id or entry.target_id, entry.target_name),
            (entry.session_id, entry.session_title),
        )
        if named_id == subject_id and name
    )
    name = next(names, None)
    return f"Only entries that involve {name}" if name else "Only related entries"


@register_page("/system/audit", title="Audit log", roles=MANAGER_ROLES)
def render_audit_page(viewer: Viewer, about: str = "", before: str = "") -> list[Any]:
    entries = audit.list_entries(
        viewer, about_id=about, before_id=int(before[:9]) if before.isdecimal() else None
    )
    rows = [
        [
            format_timestamp(entry.utc_s),
            _build_filter_link(
                entry.actor_name or ("An erased person" if entry.actor_id else "The server"), entry.actor_id
            ),
            entry.action,
            _describe_target(entry),
        ]
        for entry in entries
    ]
    has_more = len(entries) == audit.PAGE_SIZE
    actions = components.build_row(
        components.build_button("Show everything", href="/system/audit") if about or before else None,
        components.build_button("Older", href=f"/system/audit?about={about}&before={entries[-1].id}")
        if has_more
        else None,
    )
    table = components.build_table(["When", "Who", "What", "About"], rows, label="Audit log")
    return _build_system_page(
        "/system/audit",
        components.build_card(
            _describe_filter(entries, about) if about else None,
            table if rows else components.build_empty_state("Nothing logged", ""),
            actions,
        ),
    )
