"""Write heart rate and skin response in the format of the rig's logger."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import numpy as np

from app.core.profile import PhysiologyLevel, Profile
from app.core.signal import FloatArray
from app.core.span import Span

PROFILE = Profile(
    baseline=PhysiologyLevel(hr_bpm=72.0, gsr=340.0), high=PhysiologyLevel(hr_bpm=86.0, gsr=285.0)
)
RIG_RATE_HZ = 4.87
BREATH_HZ = 0.25
SKIN_LAG_S = 2.0


def write_sensor_file(
    path: Path,
    span: Span,
    arousal: Callable[[FloatArray], FloatArray],
    clock_zero: datetime,
    rng: np.random.Generator,
) -> Path:
    """Write a sensor CSV file that covers `span`.

    `arousal` maps seconds after `clock_zero` to 0 at the profile's baseline and 1 at its threshold.
    """
    baseline_level, high_level = PROFILE.baseline, PROFILE.high
    assert high_level is not None
    t_s = np.arange(span.start_s, span.end_s, 1 / RIG_RATE_HZ)
    hr_bpm = baseline_level.hr_bpm + (high_level.hr_bpm - baseline_level.hr_bpm) * arousal(t_s)
    hr_bpm += 0.9 * np.sin(2 * np.pi * BREATH_HZ * t_s) + 1.1 * _generate_drift(t_s, 4.0, rng)
    gsr = baseline_level.gsr + (high_level.gsr - baseline_level.gsr) * arousal(t_s - SKIN_LAG_S)
    gsr += 2.0 * _generate_drift(t_s, 7.0, rng) + rng.normal(0, 0.6, len(t_s))
    timestamps = np.datetime64(clock_zero, "s") + t_s.astype("timedelta64[s]")
    with path.open("w", encoding="utf-8-sig", newline="\r\n") as table:
        table.write("Timestamp_Beijing,HR,GSR\n")
        for timestamp, bpm, counts in zip(np.datetime_as_string(timestamps), hr_bpm, gsr, strict=True):
            table.write(f"'{timestamp.replace('T', ' ')},{bpm:.0f},{counts:.0f}\n")
    return path


def _generate_drift(t_s: FloatArray, period_s: float, rng: np.random.Generator) -> FloatArray:
    knots_s = np.arange(t_s[0], t_s[-1] + period_s, period_s)
    return np.interp(t_s, knots_s, rng.standard_normal(len(knots_s)))
