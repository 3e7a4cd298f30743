"""Finds people who have the same name."""

import re
import unicodedata

from app.services.accounts import users
from app.services.accounts.users import Person
from app.services.common.current_user import Role, Viewer


def normalise_name(name: str) -> list[str]:
    """Return the words of `name`, sorted, without case, diacritics or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return sorted(re.findall(r"\w+", "".join(char for char in decomposed if not unicodedata.combining(char))))


def find_name_matches(viewer: Viewer, name: str, *, roles: tuple[Role, ...] = ()) -> list[Person]:
    """Return the people that `viewer` may list whose normalised name equals that of `name`."""
    words = normalise_name(name)
    if not words:
        return []
    return [
        person for person in users.list_people(viewer, roles=roles) if normalise_name(person.name) == words
    ]
