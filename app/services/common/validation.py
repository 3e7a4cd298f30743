"""Validate short text input."""

from app.core.errors import InvalidInputError

MAX_LINE_CHARACTERS = 200


def validate_line(text: str | None, field_label: str) -> str:
    """Return `text` as one line of printable characters. Raise InvalidInputError if empty or too long."""
    line = " ".join(
        "".join(character if character.isprintable() else " " for character in text or "").split()
    )
    if not line:
        raise InvalidInputError(f"{field_label} is empty. Please fill it in.")
    if len(line) > MAX_LINE_CHARACTERS:
        raise InvalidInputError(
            f"{field_label} has {len(line)} characters; the limit is {MAX_LINE_CHARACTERS}."
        )
    return line
