"""The manager's page for one person: details, sign-in links and data protection requests."""

from typing import Any

from dash import Input, Output, State, html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.callbacks import declare_callback, reload_page, show_toast
from app.dashboard.name_matches import build_person_labels
from app.dashboard.pages.people import build_account_status_badge, build_role_options
from app.dashboard.routing import register_page
from app.services.accounts import sign_in_links, users
from app.services.accounts.duplicate_users import normalise_name
from app.services.accounts.users import Person
from app.services.common.current_user import MANAGER_ROLES, ROLE_NAMES, Role, Viewer
from app.services.ownership.user_merge import select_sign_in_account

PERSON_ID_STATE = State("person", "data-id")


@register_page("/people/{user_id}", title="Person", roles=MANAGER_ROLES)
def render_person_page(viewer: Viewer, user_id: str) -> list[Any]:
    person = users.get_person(viewer, user_id)
    right_column = components.build_stack(
        _build_sign_in_card(viewer, person), _build_data_requests_card(viewer, person)
    )
    return [
        components.build_page_header(
            person.name, ROLE_NAMES[person.role], build_account_status_badge(person)
        ),
        components.build_columns(
            components.build_stack(_build_details_card(viewer, person), _build_merge_card(viewer, person)),
            right_column,
            id="person",
            **components.build_data_attributes(id=person.id),
        ),
    ]


def _build_details_card(viewer: Viewer, person: Person) -> Component:
    return components.build_card(
        "Details",
        components.build_text_field("Name", "person-name", person.name, maxLength=200),
        components.build_choice_field("Role", "person-role", build_role_options(viewer), person.role),
        components.build_text_field("Email address", "person-email", person.email, type="email"),
        components.build_text_field("Cohort", "person-cohort", person.cohort),
        html.Div(id="person-problem"),
        components.build_row(components.build_button("Save", kind="primary", id="person-save")),
    )


def _build_merge_card(viewer: Viewer, person: Person) -> Component | None:
    other_trainees = [
        trainee for trainee in users.list_people(viewer, roles=("trainee",)) if trainee.id != person.id
    ]
    if person.role != "trainee" or not other_trainees:
        return None
    match_ids = {
        trainee.id
        for trainee in other_trainees
        if normalise_name(trainee.name) == normalise_name(person.name)
    }
    options = build_person_labels(sorted(other_trainees, key=lambda trainee: trainee.id not in match_ids))
    return components.build_card(
        "Merge a duplicate",
        components.build_notice("Another trainee has this name, and is listed first.") if match_ids else None,
        components.build_select_field(
            "The same trainee, entered twice",
            "person-duplicate",
            options,
            hint="That entry's sessions, records and sensor data move to this one.",
        ),
        html.Div(id="person-merge", className="row"),
    )


@declare_callback(Output("person-merge", "children"), Input("person-duplicate", "value"), PERSON_ID_STATE)
def show_merge_button(viewer: Viewer, duplicate_id: str, user_id: str) -> Component:
    person, duplicate = users.get_person(viewer, user_id), users.get_person(viewer, duplicate_id)
    labels = build_person_labels([person, duplicate])
    email = select_sign_in_account(person, duplicate).email
    confirmation = (
        f"The sessions, records, calibrations and consent of “{labels[duplicate_id]}” move to "
        f"“{labels[user_id]}”, and the duplicate is deleted. Signed records stay exactly as signed. "
        f"{f'The email address will be {email}. ' if email else ''}This cannot be undone."
    )
    url = f"/api/v1/people/{user_id}/merge"
    return components.build_api_button(
        "Merge", "POST", url, {"duplicate_id": duplicate_id}, confirmation=confirmation
    )


def _build_sign_in_card(viewer: Viewer, person: Person) -> Component:
    label = "Make a password reset link" if person.has_password else "Make an invitation link"
    activation_button = components.build_api_button(
        "Turn the account off" if person.active else "Turn the account on",
        "PATCH",
        f"/api/v1/people/{person.id}",
        {"active": not person.active},
    )
    return components.build_card(
        "Signing in",
        components.build_muted_text(
            "Crosscheck sends no email: pass the link on yourself. It works once, within three days."
        ),
        html.Div(id="person-link"),
        components.build_row(
            components.build_button(label, icon_name="link", id="person-invite", disabled=not person.active),
            activation_button if person.id != viewer.id else None,
        ),
    )


def _build_data_requests_card(viewer: Viewer, person: Person) -> Component:
    url = f"/api/v1/people/{person.id}"
    withdraw_button = components.build_api_button(
        "Withdraw consent to physiology",
        "DELETE",
        f"{url}/consents/physiology",
        confirmation=f"Delete all of {person.name}'s sensor data and its results? This cannot be undone.",
    )
    erase_button = components.build_api_button(
        "Erase this person",
        "DELETE",
        url,
        confirmation=(
            f"Erase {person.name}, with their recordings, grades and signed records? Sound, video and "
            "logs shared with a crewmate go too. This cannot be undone, not even from a backup."
        ),
        redirect_url="/people",
        kind="danger",
        icon_name="trash",
    )
    export_button = components.build_button(
        "Export their data", href=f"{url}/export", icon_name="download", download=""
    )
    is_admin = viewer.role == "admin"
    return components.build_card(
        "At their request",
        components.build_muted_text("Each of these is entered in the audit log."),
        components.build_row(
            export_button if is_admin else None,
            withdraw_button,
            erase_button if is_admin and person.id != viewer.id else None,
        ),
    )


@declare_callback(
    Input("person-save", "n_clicks"),
    PERSON_ID_STATE,
    *(State(f"person-{field}", "value") for field in ("name", "role", "email", "cohort")),
    error_id="person-problem",
)
def save_person(viewer: Viewer, _: int, user_id: str, name: str, role: Role, email: str, cohort: str) -> None:
    users.update_person(viewer, user_id, name=name, role=role, email=email, cohort=cohort)
    show_toast("Saved.")
    reload_page()


@declare_callback(Output("person-link", "children"), Input("person-invite", "n_clicks"), PERSON_ID_STATE)
def create_password_link(viewer: Viewer, _: int, user_id: str) -> Component:
    return components.build_widget(
        "copy", label="One-time link", path=sign_in_links.create_password_link(viewer, user_id)
    )
