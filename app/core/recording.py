"""The result of reading a file."""

from dataclasses import dataclass, field
from datetime import datetime

from app.core.event import Event
from app.core.profile import Profile
from app.core.signal import Signal
from app.core.span import Span


@dataclass(frozen=True)
class RecordingClock:
    """The wall-clock time at which a recording's own clock read zero. Unknown if both fields are None."""

    zero: datetime | None = None  # naive if the file specifies no time zone
    zero_time_of_day_s: float | None = None  # for a file with times of day and no date
    time_of_day_zone: str | None = None  # of `zero_time_of_day_s`, if it is not the session's


@dataclass(frozen=True)
class Media:
    duration_s: float
    has_video: bool
    channels_per_track: tuple[int, ...]


@dataclass(frozen=True)
class ParsedRecording:
    """Data on one device's clock. `span` is None only for a profile, which has no timestamps."""

    format: str
    label: str  # display name of the format, such as "Simulator event log"
    span: Span | None
    clock: RecordingClock = field(default_factory=RecordingClock)
    signals: tuple[Signal, ...] = ()
    events: tuple[Event, ...] = ()
    media: Media | None = None
    profile: Profile | None = None
    notes: tuple[str, ...] = ()  # the import summary: what was read, skipped, rejected, repaired, and why
    part: str = ""  # the source file within an archive or directory
