"""The callback through which a long computation reports its progress."""

from collections.abc import Callable

Progress = Callable[[float, str], None]  # the completed fraction, 0 to 1, and a stage name for the user
