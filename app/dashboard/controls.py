"""Native HTML form controls as Dash components, rendered by static/controls.js.

Dash's dropdown, radio items and checklist fail accessibility checks, and its input has no date type.
Each class name must equal the name of its component in that script.
"""

from typing import Any

from dash.development.base_component import Component


class _Control(Component):
    _namespace = "crosscheck"

    def __init__(self, **props: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = list({"id", "value", "options", "disabled", "n_submit", "n_blur", *props})
        self._valid_wildcard_attributes: list[str] = []
        super().__init__(**props)


class TextInput(_Control):
    """An `<input>`, or a `<textarea>` if `rows` is set.

    `debounce` is a delay in seconds, or True to update on Enter and blur.
    """


class Select(_Control):
    """`options` is a list of {"value", "label"}."""


class Choices(_Control):
    """Radio buttons or, with `multi`, checkboxes whose `value` is a list."""
