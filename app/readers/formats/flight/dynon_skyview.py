"""Dynon SkyView user data logs: one table for many power cycles, each timed from its own start."""

from dataclasses import replace

import numpy as np

from app.core.recording import ParsedRecording, RecordingClock
from app.core.signal import FloatArray
from app.readers import limits
from app.readers.assemble import FileFormat
from app.readers.flight.parameters import ParameterColumn, read_parameters
from app.readers.source import SourceFile
from app.readers.table import Converter, SourceTable, parse_text_cells
from app.readers.text import format_count
from app.readers.timestamps import TimestampParser
from app.readers.timing import MAX_JITTER_S, ContinuousRun, build_unix_clock, split_runs

FORMAT = FileFormat("dynon_skyview", "Dynon SkyView log")
REQUIRED_HEADINGS = ("sessiontime", "gpsfixquality|gpsdatetime")
# The other headings state their parameter and unit, such as `Indicated Airspeed (knots)`.
PARAMETERS = (
    ParameterColumn("localizer", "cdideflection"),
    ParameterColumn("glideslope", "glideslope"),
    ParameterColumn("rpm_1", "rpml"),
    ParameterColumn("power_1", "percentpower"),
    ParameterColumn("autopilot", "apengaged"),
)
DOTS_PER_PERCENT = 2 / 100
LOCALIZER_SOURCES = ("2", "LOC")
STANDARD_PRESSURE_INHG = 29.9213


def recognises(source: SourceFile) -> bool:
    return SourceTable.find(source, *REQUIRED_HEADINGS) is not None


def read(source: SourceFile) -> list[ParsedRecording]:
    table = SourceTable.find(source, *REQUIRED_HEADINGS)
    assert table
    converters: dict[str, Converter] = {
        "sessiontime": table.create_number_parser(),
        "gpsfixquality": table.create_number_parser(),
        "barometersettinginhg": table.create_number_parser(),
        "gpsdatetime": TimestampParser(),
        "cdisourcetype": parse_text_cells,
    }
    indices = table.find_columns({name: [name] for name in converters})
    data = read_parameters(
        table,
        PARAMETERS,
        {index: converters[name] for name, index in indices.items()},
        infers_other_columns=True,
    )
    row_count = len(data.cells[indices["sessiontime"]])
    cells = dict.fromkeys(converters, np.full(row_count, np.nan))
    cells |= {name: data.cells[index] for name, index in indices.items()}
    values = data.values_by_kind
    for kind in values.keys() & {"latitude", "longitude", "gps_altitude", "ground_speed", "track"}:
        values[kind] = np.where(cells["gpsfixquality"] == 0, np.nan, values[kind])
    is_ils = np.isin(cells["cdisourcetype"].astype(str), LOCALIZER_SOURCES)
    for kind in values.keys() & {"localizer", "glideslope"}:
        values[kind] = np.where(is_ils, values[kind] * DOTS_PER_PERCENT, np.nan)
    if "altitude" in values and not np.isnan(setting_inhg := cells["barometersettinginhg"]).all():
        values["altitude"] = values["altitude"] + _compute_altimeter_offset_ft(setting_inhg)
    runs = [
        replace(run, clock=_compute_clock(source, run.t_s, cells["gpsdatetime"][run.rows]))
        for run in _split_power_cycles(source, cells["sessiontime"])
    ]
    return FORMAT.build_recordings(runs, data.build_columns(source))


def _compute_altimeter_offset_ft(setting_inhg: FloatArray) -> FloatArray:
    """The indicated altitude less the pressure altitude, in the ICAO standard atmosphere."""
    valid_inhg = np.where((setting_inhg > 25) & (setting_inhg < 33), setting_inhg, np.nan)
    return 145_442 * ((valid_inhg / STANDARD_PRESSURE_INHG) ** 0.190263 - 1)


def _split_power_cycles(source: SourceFile, session_times_s: FloatArray) -> list[ContinuousRun]:
    """A download can hold more power cycles than a file may have restarts. Keeps the latest."""
    restart_indices = np.flatnonzero(np.diff(session_times_s) < -MAX_JITTER_S) + 1
    if (skipped_count := len(restart_indices) - limits.MAX_RESTARTS) > 0:
        source.notes.append(
            f"Skipped the {format_count(skipped_count, 'oldest power cycle')} of the download."
        )
        is_skipped = np.arange(len(session_times_s)) < restart_indices[skipped_count - 1]
        session_times_s = np.where(is_skipped, np.nan, session_times_s)
    return split_runs(source, session_times_s, None)


def _compute_clock(source: SourceFile, t_s: FloatArray, gps_times_s: FloatArray) -> RecordingClock:
    """GPS times are whole seconds, so they are exact only in the rows where they advance."""
    tick_indices = np.flatnonzero(np.diff(gps_times_s) > 0) + 1
    if not len(tick_indices):
        return RecordingClock()
    return build_unix_clock(source, float(np.median((gps_times_s - t_s)[tick_indices])))
