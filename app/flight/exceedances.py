"""Finds sustained excursions beyond the limits of bank, pitch, sink rate, speed and selected altitude."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import scipy

from app.core.signal import FloatArray
from app.core.span import Span
from app.flight.arrays import BoolArray, compute_median, fill_gaps, find_runs
from app.flight.gates import DERIVED_SINK_TOLERANCE_FPM, compute_target_speed
from app.flight.legs import FlightLeg
from app.flight.limits import AircraftClass
from app.flight.result import Exceedance
from app.flight.runways import FEET_PER_NM, project_position
from app.flight.segments import RATE_HZ, FlightSegment
from app.scenarios.limits import ExceedanceLimit, ExceedanceName

MERGE_GAP_S = 10
FLARE_HEIGHT_FT = 50
SELECTION_TOLERANCE_FT = 50
CAPTURE_TOLERANCE_FT = 100
MIN_CAPTURE_S = 15
MAX_ALTITUDE_EXCURSION_S = 180
# Name: (unit, decimals).
EXCEEDANCE_FORMATS: dict[ExceedanceName, tuple[str, int]] = {
    "bank": ("deg", 0),
    "bank_near_ground": ("deg", 0),
    "pitch": ("deg", 0),
    "sink_rate": ("ft/min", -1),
    "sink_rate_near_ground": ("ft/min", -1),
    "airspeed": ("kt", 0),
    "approach_speed": ("kt from target", 0),
    "selected_altitude": ("ft from selected", -1),
}
# An exceedance of the key is not reported during one of the value, which is the same event.
SUPERSEDING_NAMES: dict[ExceedanceName, ExceedanceName] = {
    "bank": "bank_near_ground",
    "sink_rate": "sink_rate_near_ground",
}


def find_exceedances(
    segment: FlightSegment, legs: Sequence[FlightLeg], runway_height_ft: FloatArray, aircraft: AircraftClass
) -> list[Exceedance]:
    """Return the exceedances in `legs`, sorted by time."""
    # Near the ground means by both measures, so that neither a hill nor a valley makes it so.
    height_ft = np.fmax(segment["height"], runway_height_ft)
    is_airborne = np.zeros(len(segment), bool)
    for leg in legs:
        is_airborne[leg.start : leg.stop] = True
    series = _compute_series(segment, legs, runway_height_ft, aircraft)
    found = []
    for name, limit in aircraft.exceedances.items():
        applies = is_airborne if limit.below_ft is None else is_airborne & (height_ft < limit.below_ft)
        values = np.where(applies, series[name], np.nan)
        tolerance = _get_tolerance(segment, name)
        found += [
            _build_exceedance(segment, name, limit, values, excursion, height_ft)
            for excursion in _iter_excursions(values, limit, tolerance)
        ]
    if aircraft.circuit_radius_nm:
        found = [_downgrade_airwork(entry, segment, legs, aircraft.circuit_radius_nm) for entry in found]
    superseding_spans = {
        name: [entry.span for entry in found if entry.name == other_name]
        for name, other_name in SUPERSEDING_NAMES.items()
    }
    return sorted(
        (
            entry
            for entry in found
            if not any(entry.span.measure_overlap_s(span) for span in superseding_spans.get(entry.name, ()))
        ),
        key=lambda entry: entry.span.start_s,
    )


def _downgrade_airwork(
    exceedance: Exceedance, segment: FlightSegment, legs: Sequence[FlightLeg], radius_nm: float
) -> Exceedance:
    """Away from the airfield, a steep turn or descent near the ground may be the exercise."""
    index = int(np.searchsorted(segment.t_s, exceedance.span.start_s))
    leg = legs[max(0, bisect_right(legs, index, key=lambda leg: leg.start) - 1)]
    latitude, longitude = segment["latitude"], segment["longitude"]
    ends = [leg.start, leg.stop - 1]
    distances_ft = np.hypot(
        *project_position(latitude[ends], longitude[ends], latitude[index], longitude[index])
    )
    is_away = (distances_ft > radius_nm * FEET_PER_NM).all()
    return replace(exceedance, is_advisory=True) if is_away else exceedance


def _get_tolerance(segment: FlightSegment, name: ExceedanceName) -> float:
    is_derived = name.startswith("sink_rate") and not (np.abs(segment["vertical_speed"]) > 0).any()
    return DERIVED_SINK_TOLERANCE_FPM if is_derived else 0


def _compute_series(
    segment: FlightSegment, legs: Sequence[FlightLeg], runway_height_ft: FloatArray, aircraft: AircraftClass
) -> dict[ExceedanceName, FloatArray]:
    sink_fpm = -segment["vertical_speed"]
    if _get_tolerance(segment, "sink_rate"):
        sink_fpm = scipy.ndimage.uniform_filter1d(
            -np.gradient(segment.altitude_ft) * RATE_HZ * 60, 5 * RATE_HZ
        )
        sink_fpm[segment.is_near_gap] = np.nan
    speed_error_kt, altitude_error_ft = np.full((2, len(segment)), np.nan)
    for leg in legs:
        window = slice(leg.start, leg.stop)
        altitude_error_ft[window] = _compute_altitude_error(segment, window)
        if leg.end and leg.end.index > leg.peak_index:
            descent = slice(leg.peak_index, leg.end.index + 1)
            height_ft = segment.altitude_ft[descent] - leg.end.runway_altitude_ft
            error_kt = segment["speed"][descent] - compute_target_speed(segment, descent, height_ft, aircraft)
            # Neither the flare nor the acceleration of a go-around is flown at the target speed.
            speed_error_kt[descent] = np.where(height_ft > height_ft[-1] + FLARE_HEIGHT_FT, error_kt, np.nan)
    bank_deg = np.abs(segment["roll"])
    return {
        "bank": bank_deg,
        "bank_near_ground": bank_deg,
        "pitch": segment["pitch"],
        "sink_rate": sink_fpm,
        "sink_rate_near_ground": sink_fpm,
        "airspeed": segment["speed"],
        "approach_speed": speed_error_kt,
        "selected_altitude": altitude_error_ft,
    }


def _compute_altitude_error(segment: FlightSegment, leg: slice) -> FloatArray:
    """The altitude minus the selected altitude, where the aircraft left it and then came back to hold it.

    Elsewhere it is NaN: a departure with no return may be a glideslope, and a constant offset an altimeter
    setting.
    """
    selected_ft = segment["selected_altitude"][leg]
    result_ft = np.full(len(selected_ft), np.nan)
    if not (selected_ft > 0).any():
        return result_ft
    selected_ft = scipy.ndimage.median_filter(fill_gaps(selected_ft), 3 * RATE_HZ + 1, mode="nearest")
    error_ft = segment["altitude"][leg] - selected_ft
    is_captured: BoolArray = np.abs(error_ft) < CAPTURE_TOLERANCE_FT
    left = None  # where the aircraft last left a held altitude, or first passed the selected one
    for start, stop in find_runs(is_captured):
        is_held = stop - start >= MIN_CAPTURE_S * RATE_HZ
        if left is not None and (
            start - left > MAX_ALTITUDE_EXCURSION_S * RATE_HZ
            or np.ptp(selected_ft[left - 1 : start + 1]) > SELECTION_TOLERANCE_FT
        ):
            left = None
        if is_held and left is not None:
            result_ft[left:start] = error_ft[left:start]
        if is_held or left is None:
            left = stop
    return result_ft


def _iter_excursions(values: FloatArray, limit: ExceedanceLimit, tolerance: float) -> Iterator[slice]:
    """Yield the runs beyond one bound that last `limit.at_least_s`, merged across short gaps."""
    for sign, bound in ((1, limit.maximum), (-1, limit.minimum)):
        if bound is None:
            continue
        is_beyond = sign * (values - bound) > tolerance
        if not is_beyond.any():
            continue
        # A majority filter keeps one noisy sample from splitting an excursion.
        is_beyond = scipy.ndimage.uniform_filter1d(is_beyond.astype(float), 2 * RATE_HZ + 1) > 0.5
        merged: list[slice] = []
        for start, stop in find_runs(is_beyond):
            if stop - start < limit.at_least_s * RATE_HZ:
                continue
            is_continuation = merged and start - merged[-1].stop < MERGE_GAP_S * RATE_HZ
            merged.append(slice(merged.pop().start if is_continuation else start, stop))
        yield from merged


def _build_exceedance(
    segment: FlightSegment,
    name: ExceedanceName,
    limit: ExceedanceLimit,
    values: FloatArray,
    excursion: slice,
    height_ft: FloatArray,
) -> Exceedance:
    is_high = limit.maximum is not None and compute_median(values[excursion]) > limit.maximum
    bound = limit.maximum if is_high or limit.minimum is None else limit.minimum
    smoothed = scipy.ndimage.median_filter(fill_gaps(values[excursion]), RATE_HZ + 1, mode="reflect")
    offset = int(smoothed.argmax() if is_high or limit.minimum is None else smoothed.argmin())
    peak_height_ft = height_ft[excursion.start + offset]
    unit, decimals = EXCEEDANCE_FORMATS[name]
    return Exceedance(
        name=name,
        span=Span(float(segment.t_s[excursion.start]), float(segment.t_s[excursion.stop - 1])),
        duration_s=(excursion.stop - excursion.start) / RATE_HZ,
        value=round(float(smoothed[offset]), decimals),
        limit=bound or 0.0,
        unit=unit,
        height_ft=round(float(peak_height_ft), -1) if np.isfinite(peak_height_ft) else None,
        is_advisory=limit.advisory,
        autopilot=segment.compute_autopilot_state(segment.get_window(excursion.start, 5, 0)),
    )
