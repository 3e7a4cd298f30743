"""A person's resting values and stress thresholds."""

from dataclasses import dataclass

from app.core.signal import GROVE_COUNTS


@dataclass(frozen=True)
class PhysiologyLevel:
    hr_bpm: float
    gsr: float


@dataclass(frozen=True)
class LoadAnchors:
    """A person's feature values at rest, in an easy task and in a hard task.

    Any model can score these, so personal load thresholds remain valid after a change of model.
    """

    rest: dict[str, float]
    easy: dict[str, float]
    hard: dict[str, float]


@dataclass(frozen=True)
class Profile:
    """The fields of a profile file. The binary rule applies if `high` is None or `weak` is true."""

    baseline: PhysiologyLevel
    high: PhysiologyLevel | None = None
    gsr_unit: str = GROVE_COUNTS
    weak: bool = False
    load: LoadAnchors | None = None
