"""Events logged by a simulator or a calibration test."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Event:
    """A timestamped event. The meaning of `name` depends on `kind`.

    code, button, waypoint: the name as logged.

    gaze: the name as logged, such as `left_enter_PFD speed`.

    speech: the output of the simulator's recogniser (often empty), timestamped at the end of the utterance.

    tag: a button press on a wearable.

    beat: a reference heartbeat listed in a file.

    mist: an arithmetic test event, such as `LEVEL_START`, with the row's other columns in `detail`.
    """

    t_s: float
    kind: str
    name: str
    detail: dict[str, str] | None = None
