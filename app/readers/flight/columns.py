"""Builds flight parameter columns, with recorder glitches and no-value markers replaced by NaN."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from app.core.signal import FLIGHT_PARAMETER_UNITS, FloatArray
from app.readers.assemble import SignalColumn
from app.readers.flight.glitches import find_markers, find_spikes
from app.readers.source import SourceFile
from app.readers.text import format_count

# Inclusive physical ranges, by kind or else by unit. Markers such as -9999 fall outside them.
VALID_RANGES: dict[str, tuple[float, float]] = {
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "height": (-100, 70_000),
    "pitch": (-90, 90),
    "ft": (-2500, 70_000),
    "kt": (-50, 900),
    "ft/min": (-60_000, 60_000),
    "deg": (-360, 360),
    "g": (-3, 10),
    "dots": (-12, 12),
    "%": (0, 150),
    "rpm": (0, 60_000),
    "0/1": (0, 1),
}
MIN_RADIO_CEILING_FT = 2000
MIN_SPIKE_STEPS = {
    **dict.fromkeys(("altitude", "gps_altitude", "height"), 400.0),
    **dict.fromkeys(("speed", "ground_speed", "pitch"), 40.0),
    **dict.fromkeys(("latitude", "longitude"), 0.02),
    "vertical_speed": 5000.0,
}
MAX_INVALID_SWITCH_FRACTION = 0.2


def build_flight_columns(source: SourceFile, values_by_kind: Mapping[str, FloatArray]) -> list[SignalColumn]:
    """Values must be in the units of `FLIGHT_PARAMETER_UNITS`. Adds a note on rejected values to `source`."""
    _check_altitude_scale(source, values_by_kind)
    invalid = {kind: _find_out_of_range(kind, values) for kind, values in values_by_kind.items()}
    for kind, values in values_by_kind.items():
        invalid[kind] |= find_markers(values)
        if FLIGHT_PARAMETER_UNITS[kind] == "0/1" and np.mean(values > 1) > MAX_INVALID_SWITCH_FRACTION:
            invalid[kind][:] = True  # on another scale, so its 0 and 1 have unknown meanings
    if {"latitude", "longitude"} <= invalid.keys():
        no_fix = _find_missing_fix(values_by_kind["latitude"], values_by_kind["longitude"])
        invalid["latitude"] = invalid["longitude"] = no_fix | invalid["latitude"] | invalid["longitude"]
    if {"height", "altitude"} <= invalid.keys():
        height_ft, altitude_ft = (
            np.where(invalid[kind], np.nan, values_by_kind[kind]) for kind in ("height", "altitude")
        )
        invalid["height"] |= _find_saturated_height(height_ft, altitude_ft)
    columns = []
    for kind, values in values_by_kind.items():
        if kind in MIN_SPIKE_STEPS:
            invalid[kind] |= find_spikes(np.where(invalid[kind], np.nan, values), MIN_SPIKE_STEPS[kind])
        if invalid_count := int(np.count_nonzero(invalid[kind] & ~np.isnan(values))):
            source.notes.append(
                f"Rejected {format_count(invalid_count, 'value')} of {kind.replace('_', ' ')}: "
                "a recorder glitch or a no-value marker."
            )
            values = np.where(invalid[kind], np.nan, values)
        if kind.endswith(("heading", "track")):
            values = values % 360
        columns.append(SignalColumn(kind, FLIGHT_PARAMETER_UNITS[kind], values))
    return columns


def _check_altitude_scale(source: SourceFile, values_by_kind: Mapping[str, FloatArray]) -> None:
    """Raise InvalidInputError if the vertical speed shows that an altitude such as `5.300` means 5300."""
    if not {"altitude", "vertical_speed"} <= values_by_kind.keys():
        return
    altitude_ft = values_by_kind["altitude"]
    lowest_ft, highest_ft = (extreme.reduce(altitude_ft, initial=np.nan) for extreme in (np.fmin, np.fmax))
    is_climbing = np.abs(values_by_kind["vertical_speed"]) > 300
    if 1 <= lowest_ft < highest_ft < 45 and len(altitude_ft) > 100 and is_climbing.mean() > 0.3:
        raise source.build_error(
            f"has altitudes from {lowest_ft:g} to {highest_ft:g} ft while the aircraft climbs or descends. "
            "If the mark groups thousands, save the numbers without thousands separators."
        )


def _find_out_of_range(kind: str, values: FloatArray) -> NDArray[np.bool_]:
    minimum, maximum = VALID_RANGES.get(kind) or VALID_RANGES.get(FLIGHT_PARAMETER_UNITS[kind], (-900, 1e6))
    return (values < minimum) | (values > maximum)


def _find_missing_fix(latitude: FloatArray, longitude: FloatArray) -> NDArray[np.bool_]:
    """Receivers without a fix write zero, or nearly zero, in one or both coordinates."""
    no_fix = (np.abs(latitude) < 1) & (np.abs(longitude) < 1)
    if no_fix.all():  # a simulator without a world position flies around the origin
        no_fix &= not (np.ptp(latitude) or np.ptp(longitude))
        return no_fix
    for coordinate in (latitude, longitude):
        if np.mean(np.abs(coordinate) > 0.1) > 0.5:
            no_fix |= coordinate == 0
    return no_fix


def _find_saturated_height(height_ft: FloatArray, altitude_ft: FloatArray) -> NDArray[np.bool_]:
    """Above its range, a radio altimeter holds its maximum while the altitude keeps changing."""
    at_maximum = height_ft == np.fmax.reduce(height_ft, initial=MIN_RADIO_CEILING_FT)
    altitudes_ft = altitude_ft[at_maximum & ~np.isnan(altitude_ft)]
    return at_maximum & bool(len(altitudes_ft) and np.ptp(altitudes_ft) > 500)
