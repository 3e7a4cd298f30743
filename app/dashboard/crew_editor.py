"""The forms that replace or remove a trainee, on a session's Details page."""

from dash import Input, State, html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.callbacks import declare_callback, reload_page, show_toast
from app.dashboard.session_fields import (
    SEAT_LABELS,
    build_trainee_field,
    register_trainee_field,
    resolve_trainee_choice,
)
from app.services.common.current_user import Viewer
from app.services.ownership import crew_changes
from app.services.ownership.crew_changes import CrewChangeImpact, TraineeReplacement
from app.services.sessions.crew import CrewMember
from app.services.sessions.sessions import SessionDetail


def build_member_editor(viewer: Viewer, session: SessionDetail, member: CrewMember) -> Component:
    impact = crew_changes.get_change_impact(viewer, session.id, member.id)
    if impact.is_signed:
        return components.build_muted_text(
            f"{member.name} has a signed record here, and cannot be replaced or removed."
        )
    prefix, is_removable = f"replace-{member.seat}", len(session.crew) > 1
    consent_label = "The sensor data in this seat is the new trainee's, and they agree to its analysis."
    discard_label = f"Delete what {member.name} wrote: {' and '.join(impact.deleted_by_replacement)}."
    form = components.build_stack(
        components.build_muted_text("The new trainee takes over this seat's marks, speech and draft grades."),
        build_trainee_field(viewer, prefix),
        components.build_checkbox(consent_label, f"{prefix}-consent") if impact.has_sensor_data else None,
        components.build_muted_text("Otherwise its sensor files are kept with no owner.")
        if impact.has_sensor_data
        else None,
        components.build_checkbox(discard_label, f"{prefix}-discard")
        if impact.deleted_by_replacement
        else None,
        html.Div(id=f"{prefix}-problem"),
        components.build_row(
            components.build_button("Replace", id=f"{prefix}-submit"),
            _build_remove_button(session, member, impact) if is_removable else None,
        ),
        id=prefix,
        **components.build_data_attributes(session=session.id, participant=member.id),
    )
    summary = f"Replace{' or remove' if is_removable else ''} {member.name}"
    return html.Details([html.Summary(summary), form], key=member.user_id)


def _build_remove_button(session: SessionDetail, member: CrewMember, impact: CrewChangeImpact) -> Component:
    consequences = [
        f"{member.name} leaves this session's crew.",
        "Marks and observations about them are kept as detached entries.",
    ]
    url = f"/api/v1/sessions/{session.id}/crew/{member.id}"
    if impact.has_sensor_data:
        consequences.append("Their sensor files are kept with no owner.")
    if impact.deleted_by_removal:
        consequences.append(f"This permanently deletes {'; '.join(impact.deleted_by_removal)}.")
        url += "?discard_entries=true"
    return components.build_api_button(
        "Remove from the crew", "DELETE", url, confirmation=" ".join(consequences), kind="danger"
    )


def submit_replacement(
    viewer: Viewer,
    _: int,
    session_id: str,
    participant_id: str,
    user_id: str | None,
    name: str,
    match: str | None,
    consent: list[str] | None,
    discard: list[str] | None,
) -> None:
    trainee = resolve_trainee_choice(viewer, user_id, name, match)
    replacement = TraineeReplacement(*trainee, consent=bool(consent), discard_entries=bool(discard))
    crew_changes.replace_trainee(viewer, session_id, participant_id, replacement)
    show_toast("The trainee was replaced.")
    reload_page()


for _prefix in (f"replace-{seat}" for seat in SEAT_LABELS):
    register_trainee_field(_prefix)
    declare_callback(
        Input(f"{_prefix}-submit", "n_clicks"),
        State(_prefix, "data-session"),
        State(_prefix, "data-participant"),
        *(
            State(f"{_prefix}-{field}", "value", allow_optional=True)
            for field in ("known", "name", "match", "consent", "discard")
        ),
        error_id=f"{_prefix}-problem",
    )(submit_replacement)
