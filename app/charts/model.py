"""Chart types shared by the page's canvas and the PDFs. Times are on the flight clock."""

from dataclasses import dataclass
from typing import Literal

from app.core.span import Span

Tone = Literal["neutral", "info", "good", "warn", "bad", "series-1", "series-2", "series-3", "series-4"]


@dataclass(frozen=True, slots=True)
class Mark:
    """A bar, or a point if it has zero duration. `sign` and `label` are the text equivalent of `tone`."""

    start_s: float
    end_s: float
    label: str
    tone: Tone = "neutral"
    sign: str = ""
    detail: str = ""
    key: str | None = None  # the evidence key
    play_s: float | None = None  # playback start time; None: `start_s`
    level: float = 1.0  # height, as a fraction of the lane's height
    ticks_s: tuple[float, ...] = ()  # times of the response steps within the mark
    count: int = 1  # number of marks that it represents after downsampling


@dataclass(frozen=True, slots=True)
class AdviceSpan:
    """Advice sent to the simulator for a trainee, and the span in which it was active."""

    participant_id: str
    span: Span
    action: str
    reason: str


@dataclass(frozen=True, slots=True)
class ReferenceLine:
    value: float
    label: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Trace:
    """A line series. None in `values` is drawn as a gap.

    `low` and `high` are the value range of the whole session, at any zoom level.
    """

    t_s: list[float]
    values: list[float | None]
    low: float
    high: float
    unit: str
    tone: Tone
    guides: tuple[ReferenceLine, ...] = ()
    inverted: bool = False  # low values at the top, so that arousal always goes up


@dataclass(frozen=True)
class Lane:
    """One row of the timeline.

    Lanes that show the same data for different participants have the same `kind`.
    """

    kind: str
    title: str
    marks: tuple[Mark, ...] = ()
    trace: Trace | None = None
    participant_id: str | None = None
    subtitle: str = ""
    note: str = ""  # the reason that the lane is empty


@dataclass(frozen=True)
class Timeline:
    """The lanes within `window`.

    If `thinned` is False, nothing was downsampled, so zooming adds no detail.
    """

    zero_s: float  # the time that the axis labels 0:00
    span: Span
    window: Span
    thinned: bool
    lanes: tuple[Lane, ...]
