"""The two stress rules: Jeroh's (2018) fixed margins, and the personal three tiers of Liu et al. (2026)."""

from dataclasses import dataclass

import numpy as np

from app.core.arrays import find_true_runs
from app.core.profile import PhysiologyLevel, Profile
from app.core.signal import GROVE_COUNTS, FloatArray
from app.core.span import Span
from app.physio.result import Baseline, StressEpisode, StressRuleName, Tier
from app.physio.time_grid import BoolArray

BINARY_RISE_BPM = 12
BINARY_FALL_COUNTS = 45
# for microsiemens, which the rule does not cover: 45 counts of a typical 300
BINARY_RISE_FRACTION = 0.15
MIN_EPISODE_S = 3


def get_arousal_sign(gsr_unit: str | None) -> int:
    return -1 if gsr_unit == GROVE_COUNTS else 1


def is_more_aroused(level: PhysiologyLevel, baseline: PhysiologyLevel, gsr_unit: str) -> bool:
    return level.hr_bpm > baseline.hr_bpm and get_arousal_sign(gsr_unit) * (level.gsr - baseline.gsr) > 0


@dataclass(frozen=True)
class StressRule:
    name: StressRuleName
    reason: str
    baseline: PhysiologyLevel
    thresholds: PhysiologyLevel
    gsr_unit: str

    def classify_tiers(self, hr_bpm: FloatArray, gsr: FloatArray) -> dict[Tier, BoolArray]:
        """Return a per-second mask for each tier. A second with NaN in `hr_bpm` or `gsr` is in no tier."""
        sign = get_arousal_sign(self.gsr_unit)
        is_valid = np.isfinite(hr_bpm) & np.isfinite(gsr)
        is_high = (hr_bpm > self.thresholds.hr_bpm) & (sign * gsr > sign * self.thresholds.gsr)
        if self.name == "binary":
            return {"none": is_valid & ~is_high, "high": is_high}
        is_elevated = (hr_bpm > self.baseline.hr_bpm) & (sign * gsr > sign * self.baseline.gsr)
        return {"none": is_valid & ~is_elevated, "low": is_elevated & ~is_high, "high": is_high}


def select_stress_rule(baseline: Baseline, profile: Profile | None, gsr_unit: str) -> StressRule | None:
    if baseline.hr_bpm is None or baseline.gsr is None:
        return None
    rest_level = PhysiologyLevel(baseline.hr_bpm, baseline.gsr)
    if profile is None or profile.high is None:
        return _build_binary_rule(rest_level, gsr_unit, "There is no personal calibration")
    if profile.gsr_unit != gsr_unit:
        return _build_binary_rule(
            rest_level, gsr_unit, "The calibration was made with another kind of skin sensor"
        )
    if profile.weak or not is_more_aroused(profile.high, profile.baseline, gsr_unit):
        return _build_binary_rule(rest_level, gsr_unit, "The calibration is weak")
    reason = "Three tiers, with the thresholds of this person's calibration"
    if baseline.source == "profile":
        return StressRule("three_tier", f"{reason}.", rest_level, profile.high, gsr_unit)
    scaled_thresholds = PhysiologyLevel(
        rest_level.hr_bpm * profile.high.hr_bpm / profile.baseline.hr_bpm,
        rest_level.gsr * profile.high.gsr / profile.baseline.gsr,
    )
    reason += ", carried over to the day's baseline as percentages."
    return StressRule("three_tier", reason, rest_level, scaled_thresholds, gsr_unit)


def _build_binary_rule(rest_level: PhysiologyLevel, gsr_unit: str, cause: str) -> StressRule:
    if gsr_unit == GROVE_COUNTS:
        gsr_threshold, gsr_text = rest_level.gsr - BINARY_FALL_COUNTS, f"{BINARY_FALL_COUNTS} counts under it"
    else:
        gsr_threshold, gsr_text = (
            rest_level.gsr * (1 + BINARY_RISE_FRACTION),
            f"{BINARY_RISE_FRACTION:.0%} over it",
        )
    reason = (
        f"{cause}, so the binary rule applies: high when heart rate is {BINARY_RISE_BPM} bpm "
        f"over the baseline and skin response is {gsr_text}."
    )
    return StressRule(
        "binary",
        reason,
        rest_level,
        PhysiologyLevel(rest_level.hr_bpm + BINARY_RISE_BPM, gsr_threshold),
        gsr_unit,
    )


def find_episodes(tiers: dict[Tier, BoolArray], start_s: float) -> list[StressEpisode]:
    episodes = [
        StressEpisode(tier, Span(start_s + start, start_s + stop))
        for tier, mask in tiers.items()
        for start, stop in find_true_runs(mask)
        if stop - start >= MIN_EPISODE_S
    ]
    return sorted(episodes, key=lambda episode: episode.span)
