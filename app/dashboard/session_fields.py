"""Form fields that the pages for creating and editing a session share."""

from datetime import date

from dash import Input, Output, html
from dash.development.base_component import Component

from app.core.errors import InvalidInputError
from app.dashboard import components
from app.dashboard.callbacks import declare_callback
from app.dashboard.name_matches import NAME_DEBOUNCE_S, build_match_field, build_person_labels, resolve_match
from app.services.accounts import users
from app.services.accounts.duplicate_users import find_name_matches
from app.services.accounts.users import Person
from app.services.common.current_user import Viewer
from app.services.sessions import sessions
from app.services.sessions.crew import CockpitSeat, CrewMemberRequest, CrewRole

SEAT_LABELS = {"left": "Left", "right": "Right"}
ROLE_LABELS = {"monitoring": "Monitoring", "flying": "Flying"}


def build_day_and_zone_fields(prefix: str, day: date, zone: str) -> Component:
    zones = sorted(sessions.get_time_zones() | {zone})
    return components.build_row(
        components.build_text_field("Date", f"{prefix}-day", day.isoformat(), type="date"),
        components.build_select_field(
            "Time zone of the files' clocks", f"{prefix}-zone", {name: name for name in zones}, zone
        ),
    )


def parse_session_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise InvalidInputError("The date is incomplete. Give the day of the session.") from None


def build_trainee_field(viewer: Viewer, prefix: str) -> Component:
    """Return a select of existing trainees (`PREFIX-known`) and an input for a new name (`PREFIX-name`).

    The input is hidden while a trainee is selected.
    """
    trainees = [person for person in users.list_people(viewer, roles=("trainee",)) if person.active]
    trainee_labels = build_person_labels(trainees)
    trainee_select = components.build_select_field(
        "Trainee", f"{prefix}-known", trainee_labels, clearable=True, placeholder="Someone new"
    )
    name_field = components.build_text_field(
        "New trainee's name", f"{prefix}-name", maxLength=200, autoComplete="off", debounce=NAME_DEBOUNCE_S
    )
    matches_container = html.Div(id=f"{prefix}-matches", className="name-matches")
    return html.Div([trainee_select, name_field, matches_container], className="row trainee-field")


def _find_trainee_matches(viewer: Viewer, name: str) -> list[Person]:
    return [person for person in find_name_matches(viewer, name, roles=("trainee",)) if person.active]


def register_trainee_field(prefix: str) -> None:
    """Declare the callback that shows the choice `PREFIX-match` while `PREFIX-name` is typed."""

    @declare_callback(Output(f"{prefix}-matches", "children"), Input(f"{prefix}-name", "value"))
    def show_matches(viewer: Viewer, name: str) -> Component | None:
        return build_match_field(f"{prefix}-match", _find_trainee_matches(viewer, name))


def resolve_trainee_choice(
    viewer: Viewer, user_id: str | None, name: str, match: str | None
) -> tuple[str | None, str | None]:
    """Return `(user_id, None)` for an existing trainee, or `(None, name)` for a new one."""
    if not user_id and not name.strip():
        raise InvalidInputError("Choose a trainee, or type a new trainee's name.")
    user_id = user_id or resolve_match(_find_trainee_matches(viewer, name), match)
    return user_id, None if user_id else name


def resolve_seating(
    viewer: Viewer, user_id: str | None, name: str, match: str | None, seat: CockpitSeat, role: CrewRole
) -> CrewMemberRequest:
    return CrewMemberRequest(*resolve_trainee_choice(viewer, user_id, name, match), seat, role)


def get_opposite_position(seat: str, role: str) -> tuple[CockpitSeat, CrewRole]:
    return "left" if seat == "right" else "right", "flying" if role == "monitoring" else "monitoring"
