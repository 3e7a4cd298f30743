"""The result of a personal calibration, as stored and displayed."""

from dataclasses import dataclass

from app.core.profile import LoadAnchors, Profile
from app.core.span import Span
from app.physio.result import Baseline, PhysiologyNotice


@dataclass(frozen=True)
class LevelResult:
    """A mean is None when too little of the level's signal was usable."""

    level: int
    span: Span
    hr_bpm: float | None
    gsr: float | None
    hr_change_pct: float | None
    gsr_change_pct: float | None
    questions: int
    accuracy_pct: float | None
    # features per 60 s window, for training load models
    windows: tuple[dict[str, float], ...] = ()


@dataclass(frozen=True)
class Calibration:
    """A calibration result. `hr_bpm` and `gsr` hold one cleaned value per second of the test, from `start_s`.

    `profile` requires heart rate and skin response. `levels` is 1 and 3 for n-back, and empty for a rest.
    """

    profile: Profile | None
    baseline: Baseline
    load: LoadAnchors | None
    weak: bool
    levels: tuple[LevelResult, ...]
    hr_r: float | None
    gsr_r: float | None
    accuracy_pct: float | None
    verdict: str  # user-facing text: good, or the reasons why it is weak
    start_s: float
    hr_bpm: tuple[float | None, ...]
    gsr: tuple[float | None, ...]
    notices: tuple[PhysiologyNotice, ...] = ()
    rest_usable: bool = True  # False if a signal covers too little of the rest; no session then uses it
