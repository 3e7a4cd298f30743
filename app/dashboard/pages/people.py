"""The page for searching and adding people."""

from typing import Any

from dash import Input, Output, State, html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.callbacks import declare_callback, navigate_to_url, show_toast
from app.dashboard.name_matches import NAME_DEBOUNCE_S, build_match_field, resolve_match
from app.dashboard.routing import register_page
from app.services.accounts import users
from app.services.accounts.duplicate_users import find_name_matches
from app.services.accounts.users import Person
from app.services.common.current_user import MANAGER_ROLES, ROLE_NAMES, Role, Viewer

MAX_LISTED_PEOPLE = 200


@register_page("/people", title="People", nav="People", roles=MANAGER_ROLES, order=80)
def render_people_page(viewer: Viewer) -> list[Any]:
    search_field = components.build_text_field(
        "Find by name or cohort", "people-search", type="search", debounce=0.25
    )
    return [
        components.build_page_header(
            "People", "Trainees, instructors and managers. A trainee need never sign in."
        ),
        components.build_columns(
            components.build_card(
                "Everyone", search_field, html.Div(_build_people_table(viewer, ""), id="people-list")
            ),
            _build_add_person_form(viewer),
        ),
    ]


def build_account_status_badge(person: Person) -> Component:
    if not person.active:
        return components.build_badge("Turned off", "warn")
    if person.has_password and not person.email:
        return components.build_badge("No email address to sign in with", "warn")
    return (
        components.build_badge("Can sign in", "good")
        if person.has_password
        else components.build_badge("No password yet")
    )


def build_role_options(viewer: Viewer) -> dict[Role, str]:
    return {role: ROLE_NAMES[role] for role in reversed(users.ASSIGNABLE_ROLES[viewer.role])}


def _build_people_table(viewer: Viewer, search: str) -> Any:
    matching_people = users.list_people(viewer, search=search)
    if not matching_people:
        return components.build_empty_state("No one found", "Try a part of the name.", icon_name="search")
    rows = [
        [
            html.A(person.name, href=f"/people/{person.id}")
            if person.role in build_role_options(viewer)
            else person.name,
            ROLE_NAMES[person.role],
            person.cohort,
            build_account_status_badge(person),
        ]
        for person in matching_people[:MAX_LISTED_PEOPLE]
    ]
    truncation_note = components.build_muted_text(
        f"The first {MAX_LISTED_PEOPLE} of {len(matching_people):,}. Search to narrow them."
    )
    return [
        components.build_table(["Name", "Role", "Cohort", "Account"], rows, label="People"),
        truncation_note if len(rows) < len(matching_people) else None,
    ]


def _build_add_person_form(viewer: Viewer) -> Component:
    form = components.build_card(
        "Add a person",
        components.build_text_field("Name", "people-name", maxLength=200, debounce=NAME_DEBOUNCE_S),
        html.Div(id="people-matches", className="name-matches"),
        components.build_choice_field("Role", "people-role", build_role_options(viewer), "trainee"),
        components.build_text_field(
            "Email address", "people-email", type="email", hint="Optional. They sign in with it."
        ),
        components.build_text_field(
            "Cohort", "people-cohort", hint="Optional. Trends can be shown for each cohort."
        ),
        html.Div(id="people-problem"),
        components.build_row(
            components.build_button("Add", kind="primary", icon_name="plus", id="people-add")
        ),
    )
    return components.build_stack(form)


@declare_callback(Output("people-list", "children"), Input("people-search", "value"))
def search_people(viewer: Viewer, search: str | None) -> Any:
    return _build_people_table(viewer, search or "")


def _find_manageable_matches(viewer: Viewer, name: str) -> list[Person]:
    return find_name_matches(viewer, name, roles=tuple(build_role_options(viewer)))


@declare_callback(Output("people-matches", "children"), Input("people-name", "value"))
def show_matches(viewer: Viewer, name: str) -> Component | None:
    return build_match_field("people-match", _find_manageable_matches(viewer, name))


@declare_callback(
    Input("people-add", "n_clicks"),
    *(State(f"people-{field}", "value") for field in ("name", "role", "email", "cohort")),
    State("people-match", "value", allow_optional=True),
    error_id="people-problem",
)
def add_person(
    viewer: Viewer, _: int, name: str, role: Role, email: str, cohort: str, match: str | None
) -> None:
    existing_id = resolve_match(_find_manageable_matches(viewer, name), match)
    if existing_id:
        show_toast("No one was added. Change this person's details here.", tone="info")
    navigate_to_url(f"/people/{existing_id or users.add_person(viewer, name, role, email, cohort).id}")
