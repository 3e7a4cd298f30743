"""A rest span in which a sensor had no contact for most of the time is never used as a baseline."""

import numpy as np
import pytest

from app.core.event import Event
from app.core.profile import PhysiologyLevel, Profile
from app.core.signal import Signal
from app.core.span import Span
from app.physio.calibration import calibrate_mist
from app.physio.nback import calibrate_nback, calibrate_rest
from app.services.physiology.calibrations import CalibrationEntry, select_effective_calibration
from app.workload.analysis import analyse_physiology
from tests.support.physiology import generate_rig_signals

REST_SPAN = Span(0, 180)


def build_signals(hr_s=180, gsr_s=180):
    """Return a 180 s rest whose sensors have contact for `hr_s` and `gsr_s`, then five 120 s levels."""
    t_s = np.arange(780)
    level = np.maximum((t_s - 60) // 120, 0)
    return generate_rig_signals(
        np.where((t_s < hr_s) | (level > 0), 70 + 4 * level, 0),
        np.where((t_s < gsr_s) | (level > 0), 320 - 20 * level, 3),
    )


def run_calibration(kind, signals):
    if kind == "rest":
        return calibrate_rest(signals, REST_SPAN)
    if kind == "nback":
        return calibrate_nback(signals, REST_SPAN, Span(180, 300), Span(660, 779))
    log = [
        Event(start_s + 120 * level, "mist", name, {"level": str(level)})
        for level in range(1, 6)
        for name, start_s in (("LEVEL_START", 60), ("LEVEL_END", 179))
    ]
    return calibrate_mist(signals, signals, log, REST_SPAN)


@pytest.mark.parametrize("kind", ["rest", "nback", "mist"])
@pytest.mark.parametrize("contact", [{"hr_s": 25}, {"gsr_s": 25}, {"hr_s": 25, "gsr_s": 25}])
def test_a_calibration_with_a_sparse_rest_is_weak_and_never_displaces_a_good_one(kind, contact):
    dense_calibration, sparse_calibration = (
        run_calibration(kind, build_signals(100, 100)),
        run_calibration(kind, build_signals(**contact)),
    )
    assert (dense_calibration.weak, sparse_calibration.weak) == (False, True)
    assert "usable for 14% of the rest" in sparse_calibration.verdict
    entries = [
        CalibrationEntry("good", kind, 0, dense_calibration),
        CalibrationEntry("sparse", kind, 1000, sparse_calibration),
    ]
    personal_calibration = select_effective_calibration(entries, 2000)
    assert personal_calibration.same_day_baseline is dense_calibration.baseline
    assert personal_calibration.profile is dense_calibration.profile
    assert personal_calibration.anchors is dense_calibration.load


def test_a_rig_that_stops_sending_makes_the_rest_weak():
    assert calibrate_rest(generate_rig_signals(np.full(30, 70), 320), REST_SPAN).weak


def test_a_device_that_samples_every_five_seconds_gives_a_good_rest():
    signal = Signal("hr", "bpm", np.arange(0.0, 180, 5), np.full(36, 70.0))
    assert not calibrate_rest([signal], REST_SPAN).weak


@pytest.mark.parametrize("source", ["quiet", "rest"])
def test_a_marked_or_uploaded_rest_is_used_only_for_its_dense_signals(source):
    def analyse_signals(signals):
        rest = REST_SPAN if source == "quiet" else [signal.crop(Span(0, 179.9)) for signal in signals]
        return analyse_physiology(
            signals,
            profile=Profile(PhysiologyLevel(68, 330)),
            **{"baseline_span" if source == "quiet" else "rest": rest},
        )

    sparse_physiology = analyse_signals(build_signals(25, 25))
    assert sparse_physiology.baseline.source == "profile"
    assert any(notice.warning and "14% of the rest" in notice.text for notice in sparse_physiology.notices)
    hr_only_physiology = analyse_signals(build_signals(gsr_s=25))
    assert (hr_only_physiology.baseline.hr_bpm, hr_only_physiology.baseline.gsr) == (70, None)
    assert "baseline_sparse" in [notice.code for notice in hr_only_physiology.notices]
