"""Format durations, quotations and lists for verdict sentences."""

from collections.abc import Sequence

from app.core.quote import format_quote as format_quote


def format_seconds(duration_s: float) -> str:
    return f"{round(duration_s, 1) + 0:g} s" if abs(duration_s) < 100 else f"{duration_s:.0f} s"


def format_delay(delay_s: float, reference_name: str) -> str:
    return f"{format_seconds(abs(delay_s))} {'before' if delay_s < 0 else 'after'} {reference_name}"


def format_alternatives(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
