"""The page for a session's title, scenario, crew, instructors and deletion."""

from typing import Any

from dash import Input, State, html
from dash.development.base_component import Component

from app.core.errors import InvalidInputError
from app.dashboard import components
from app.dashboard.callbacks import declare_callback, reload_page, show_toast
from app.dashboard.crew_editor import build_member_editor
from app.dashboard.routing import register_page
from app.dashboard.session_fields import (
    ROLE_LABELS,
    SEAT_LABELS,
    build_day_and_zone_fields,
    build_trainee_field,
    get_opposite_position,
    parse_session_day,
    register_trainee_field,
    resolve_seating,
)
from app.dashboard.session_header import build_session_header, format_day
from app.services.accounts import users
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.scenarios.queries import load_scenario_titles
from app.services.sessions import crew, sessions
from app.services.sessions.sessions import SessionDetail

SESSION_ID_STATE = State("settings-session", "data-id")

register_trainee_field("settings-trainee")


@register_page("/sessions/{session_id}/settings", title="Session details", tab="Details", order=90)
def render_session_settings_page(viewer: Viewer, session_id: str) -> list[Any]:
    session = sessions.get_session(viewer, session_id)
    left_column = components.build_stack(
        _build_details_form(session) if session.can_edit else _build_read_only_details(session),
        _build_delete_button(viewer, session),
    )
    right_column = components.build_stack(
        _build_crew_card(viewer, session), _build_instructors_card(viewer, session)
    )
    return [
        build_session_header(viewer, session_id, current_tab="Details"),
        components.build_columns(
            left_column,
            right_column,
            id="settings-session",
            **components.build_data_attributes(id=session_id),
        ),
    ]


def _build_read_only_details(session: SessionDetail) -> Component:
    scenario = f"{session.scenario_title}, version {session.scenario_version}"
    return components.build_card(
        "Session",
        components.build_definition_list(
            {"Scenario": scenario, "Date": format_day(session.day), "Time zone": session.zone}
        ),
    )


def _build_details_form(session: SessionDetail) -> Component:
    current_scenario_option = {
        "": f"{session.scenario_title}, version {session.scenario_version} (as judged now)"
    }
    return components.build_card(
        "Session",
        components.build_text_field("Title", "settings-title", session.title, maxLength=200),
        components.build_select_field(
            "Scenario",
            "settings-scenario",
            current_scenario_option | load_scenario_titles(),
            "",
            hint="Choosing one judges the session again by its latest version.",
        ),
        build_day_and_zone_fields("settings", session.day, session.zone),
        html.Div(id="settings-problem"),
        components.build_button("Save", kind="primary", id="settings-save"),
    )


def _build_crew_card(viewer: Viewer, session: SessionDetail) -> Component:
    rows = [[member.name, SEAT_LABELS[member.seat], ROLE_LABELS[member.role]] for member in session.crew]
    children = [components.build_table(["Trainee", "Seat", "Role at the start"], rows, label="Crew")]
    if session.can_edit and session.crew:
        first_member = session.crew[0]
        seat, role = get_opposite_position(first_member.seat, first_member.role)
        url = f"/api/v1/sessions/{session.id}/crew/{first_member.id}"
        children.append(
            components.build_row(
                components.build_api_button(
                    "Change seats",
                    "PUT",
                    url,
                    {"seat": seat, "role": first_member.role},
                    kind="small",
                    icon_name="swap",
                ),
                components.build_api_button(
                    "Change roles",
                    "PUT",
                    url,
                    {"seat": first_member.seat, "role": role},
                    kind="small",
                    icon_name="swap",
                ),
            )
        )
    if session.instructs and not session.solo:
        children += [build_member_editor(viewer, session, member) for member in session.crew]
    if session.instructs and not session.solo and len(session.crew) == 1:
        add_trainee_controls = [
            build_trainee_field(viewer, "settings-trainee"),
            components.build_button("Add to the crew", id="settings-add"),
        ]
        children.append(
            html.Details(
                [html.Summary("Add a second trainee"), components.build_stack(*add_trainee_controls)]
            )
        )
    return components.build_card("Crew", *children)


def _build_instructors_card(viewer: Viewer, session: SessionDetail) -> Component:
    can_invite = session.can_edit or viewer.role in MANAGER_ROLES
    rows = [
        [
            instructor.name,
            components.build_api_button(
                "Remove",
                "DELETE",
                f"/api/v1/sessions/{session.id}/instructors/{instructor.id}",
                kind="quiet small",
            )
            if instructor.invited and can_invite
            else components.build_badge("Invited" if instructor.invited else "Made this session"),
        ]
        for instructor in session.instructors
    ]
    table = (
        components.build_table(["Instructor", "Access"], rows, label="Instructors")
        if rows
        else components.build_muted_text("No instructor.")
    )
    if not can_invite:
        return components.build_card("Instructors", table)
    excluded_user_ids = {instructor.id for instructor in session.instructors} | {
        member.user_id for member in session.crew
    }
    candidate_names = {
        user_id: name
        for user_id, name in users.load_instructor_names().items()
        if user_id not in excluded_user_ids
    }
    invite_form = components.build_row(
        components.build_select_field("Invite an instructor", "settings-invited", candidate_names),
        components.build_button("Invite", id="settings-invite"),
    )
    access_description = (
        "They see all of it, your physiology too, but never grade it."
        if session.solo
        else "They see all of it but your private notes, and can grade it."
    )
    hint = components.build_muted_text(
        access_description if candidate_names else "There is no one else to invite."
    )
    return components.build_card("Instructors", table, invite_form if candidate_names else None, hint)


def _build_delete_button(viewer: Viewer, session: SessionDetail) -> Component | None:
    is_invited = any(instructor.id == viewer.id and instructor.invited for instructor in session.instructors)
    if viewer.role not in MANAGER_ROLES and (is_invited or not session.can_edit):
        return None
    warning = f"“{session.title}” goes for good, with its recordings, marks and grades."
    url = f"/api/v1/sessions/{session.id}"
    return components.build_row(
        components.build_api_button(
            "Delete this session",
            "DELETE",
            url,
            confirmation=warning,
            redirect_url="/",
            kind="danger",
            icon_name="trash",
        )
    )


@declare_callback(
    Input("settings-save", "n_clicks"),
    SESSION_ID_STATE,
    *(State(f"settings-{name}", "value") for name in ("title", "scenario", "day", "zone")),
    error_id="settings-problem",
)
def save_session(
    viewer: Viewer, _: int, session_id: str, title: str, scenario: str, day: str, zone: str
) -> None:
    sessions.update_session(
        viewer, session_id, title=title, scenario=scenario or None, day=parse_session_day(day), zone=zone
    )
    show_toast("Saved.")
    reload_page()


@declare_callback(
    Input("settings-add", "n_clicks"),
    SESSION_ID_STATE,
    State("settings-trainee-known", "value"),
    State("settings-trainee-name", "value"),
    State("settings-trainee-match", "value", allow_optional=True),
)
def add_trainee(
    viewer: Viewer, _: int, session_id: str, user_id: str | None, name: str, match: str | None
) -> None:
    first_member = sessions.get_session(viewer, session_id).crew[0]
    crew.add_crew_member(
        viewer,
        session_id,
        resolve_seating(
            viewer, user_id, name, match, *get_opposite_position(first_member.seat, first_member.role)
        ),
    )
    reload_page()


@declare_callback(Input("settings-invite", "n_clicks"), SESSION_ID_STATE, State("settings-invited", "value"))
def invite_instructor(viewer: Viewer, _: int, session_id: str, user_id: str | None) -> None:
    if not user_id:
        raise InvalidInputError("Choose whom to invite.")
    crew.invite_instructor(viewer, session_id, user_id)
    reload_page()
