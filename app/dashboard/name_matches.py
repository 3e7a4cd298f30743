"""Suggest existing people whose name matches the name that is being typed."""

from collections import Counter
from collections.abc import Sequence

from dash.development.base_component import Component

from app.core.errors import InvalidInputError
from app.dashboard import components
from app.services.accounts.users import Person
from app.services.common.current_user import ROLE_NAMES

NEW_PERSON = "new"
NAME_DEBOUNCE_S = 0.25


def build_person_labels(people: Sequence[Person]) -> dict[str, str]:
    """Return a label for each person, by id. Equal labels get the start of the id as a suffix."""
    labels = {
        person.id: " · ".join(
            filter(
                None,
                [
                    person.name,
                    None if person.role == "trainee" else ROLE_NAMES[person.role],
                    person.cohort,
                    person.email,
                ],
            )
        )
        for person in people
    }
    label_counts = Counter(labels.values())
    return {
        key: f"{label} · #{key[:4]}" if label_counts[label] > 1 else label for key, label in labels.items()
    }


def build_match_field(field_id: str, matches: Sequence[Person]) -> Component | None:
    """Return a choice, with no default, between `matches` and a new person. Return None if there are none."""
    if not matches:
        return None
    options = {
        user_id: f"The same person: {label}" for user_id, label in build_person_labels(matches).items()
    }
    return components.build_choice_field(
        "This name is already in use. Who is it?",
        field_id,
        options | {NEW_PERSON: "A different person with this name"},
    )


def resolve_match(matches: Sequence[Person], choice: str | None) -> str | None:
    """Return the id that `choice` selects from `matches`, or None if a new person is to be created."""
    if not matches or choice == NEW_PERSON:
        return None
    if choice not in {person.id for person in matches}:
        raise InvalidInputError(
            f"{matches[0].name} already exists. Select whether this is the same person or a different one."
        )
    return choice
