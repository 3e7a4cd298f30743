"""Sky Dolly's two CSV exports: position and attitude, and the layout that it shares with Flightradar24."""

import numpy as np
import pyarrow as pa

from app.core.recording import ParsedRecording
from app.core.signal import FloatArray
from app.readers.assemble import FileFormat
from app.readers.flight.parameters import ParameterColumn, read_parameters
from app.readers.flight.tracks import parse_number
from app.readers.source import SourceFile
from app.readers.table import Converter, SourceTable
from app.readers.timestamps import TimestampParser
from app.readers.timing import split_runs
from app.readers.units import FEET_PER_METRE, KNOTS_PER_METRE_PER_S

FORMAT = FileFormat("sky_dolly", "Sky Dolly or Flightradar24 track")
COMMON_HEADINGS = ("timestamp", "utc", "altitude", "speed")
ATTITUDE_HEADINGS = ("latitude", "longitude", "pitch", "bank", "heading")
FLIGHTRADAR_HEADINGS = ("callsign", "position", "direction")
PARAMETERS = (
    ParameterColumn("altitude", "altitude"),
    ParameterColumn("heading", "heading|direction"),
    ParameterColumn("latitude", "latitude"),
    ParameterColumn("longitude", "longitude"),
    ParameterColumn("true_heading", "heading"),
    ParameterColumn("ground_speed", "speed"),
    # SimConnect's pitch is positive nose down, and its bank positive to the left.
    ParameterColumn("pitch", "pitch", sign=-1),
    ParameterColumn("roll", "bank", sign=-1),
)
KNOTS_PER_FOOT_PER_S = KNOTS_PER_METRE_PER_S / FEET_PER_METRE
MIN_MOVING_SPEED = 30


def recognises(source: SourceFile) -> bool:
    return _find_table(source) is not None


def _find_table(source: SourceFile) -> SourceTable | None:
    return SourceTable.find(source, *COMMON_HEADINGS, *ATTITUDE_HEADINGS) or SourceTable.find(
        source, *COMMON_HEADINGS, *FLIGHTRADAR_HEADINGS
    )


def read(source: SourceFile) -> list[ParsedRecording]:
    table = _find_table(source)
    assert table
    time_index, position_index = table.require_column("timestamp", "Timestamp"), table.find_column("position")
    # The attitude layout counts milliseconds. Its UTC column is simulated, so it is not used for alignment.
    timestamp_parser = None if position_index is None else TimestampParser()
    converters: dict[int, Converter] = {time_index: timestamp_parser or table.create_number_parser()}
    if position_index is not None:
        converters[position_index] = _parse_positions
    data = read_parameters(table, PARAMETERS, converters)
    times_s, values = data.cells[time_index] / (1 if timestamp_parser else 1000), data.values_by_kind
    if position_index is not None:
        values["latitude"], values["longitude"] = data.cells[position_index].T
    if {"ground_speed", "latitude", "longitude"} <= values.keys():
        factor = _infer_speed_factor(times_s, values) or (1 if timestamp_parser else KNOTS_PER_FOOT_PER_S)
        values["ground_speed"] = values["ground_speed"] * factor
        if timestamp_parser and factor == 1:  # Flightradar24 writes an altitude of 0 on the ground
            for kind in values.keys() & {"altitude"}:
                values[kind] = np.where(values[kind] == 0, np.nan, values[kind])
    return FORMAT.build_recordings(split_runs(source, times_s, timestamp_parser), data.build_columns(source))


def _parse_positions(cells: pa.Array) -> FloatArray:
    """Parse `latitude,longitude` cells to two columns."""
    return np.array([[parse_number(part) for part in text.partition(",")[::2]] for text in cells.to_pylist()])


def _infer_speed_factor(times_s: FloatArray, values: dict[str, FloatArray]) -> float | None:
    """Sky Dolly writes ft/s and Flightradar24 knots. Return the factor to knots, from the positions."""
    step = max(1, len(times_s) // 500)
    latitude, longitude, speed = (values[kind][::step] for kind in ("latitude", "longitude", "ground_speed"))
    distances_nm = 60 * np.hypot(np.diff(latitude), np.diff(longitude) * np.cos(np.radians(latitude[1:])))
    durations_s = np.abs(np.diff(times_s[::step]))
    is_moving = (speed[1:] > MIN_MOVING_SPEED) & (durations_s > 0) & np.isfinite(distances_nm)
    if not is_moving.any():
        return None
    ratio = np.median(3600 * distances_nm[is_moving] / durations_s[is_moving] / speed[1:][is_moving])
    return next((factor for factor in (1, KNOTS_PER_FOOT_PER_S) if abs(ratio / factor - 1) < 0.2), None)
