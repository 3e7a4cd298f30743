"""IGC flight recorder files (FAI Sporting Code, appendix A): UTC times, and altitudes in metres."""

import math
import re
from datetime import UTC, date, datetime
from typing import Any

from aerofiles.igc.reader import LowLevelReader

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.flight import tracks
from app.readers.source import SourceFile
from app.readers.text import format_count
from app.readers.timestamps import DAY_S
from app.readers.units import FEET_PER_METRE

FORMAT = FileFormat("igc", "IGC flight log")


def recognises(source: SourceFile) -> bool:
    return any(
        re.match(r"H[FOP]DTE(DATE:)? ?\d{6}|B\d{13}[NS]\d{8}[EW][AV]", line) for line in source.top_lines
    )


def read(source: SourceFile) -> list[ParsedRecording]:
    start_date: date | None = None
    extensions: list[dict[str, Any]] = []
    fixes, invalid_count = [], 0
    for record_type, record, error in LowLevelReader(filter(None, map(str.strip, source.read_lines()))):
        if error:
            invalid_count += record_type == "B"
        elif record_type == "H":
            start_date = start_date or record.get("utc_date")
        elif record_type == "I":
            extensions = record
        elif record_type == "B" and record["time"] is not None:
            fixes.append(LowLevelReader.process_B_record(record, extensions))
    if invalid_count:
        source.notes.append(f"Rejected {format_count(invalid_count, 'line')} with an unreadable position.")
    # A recorder without a barometer or without a fix writes zeros.
    has_pressure, has_gps = (any(fix[key] for fix in fixes) for key in ("pressure_alt", "gps_alt"))
    has_valid_fix = any(fix["validity"] == "A" for fix in fixes)
    track = tracks.Track(source)
    previous_s: float | None = None
    for fix in fixes:
        time_s = datetime.combine(start_date or date(1970, 1, 1), fix["time"], UTC).timestamp()
        if previous_s is not None:  # the date is that of the first fix
            time_s += round((previous_s - time_s) / DAY_S) * DAY_S
        previous_s = time_s
        values = {
            tracks.AUXILIARY_PREFIX + name: fix.get(name, math.nan)
            for name in (extension["extension_type"] for extension in extensions)
        }
        if has_pressure:
            values["altitude"] = fix["pressure_alt"] * FEET_PER_METRE
        if fix["validity"] == "A" or not has_valid_fix:
            values |= {"latitude": fix["lat"], "longitude": fix["lon"]}
            if has_gps:
                values["gps_altitude" if has_pressure else "altitude"] = fix["gps_alt"] * FEET_PER_METRE
        track.add_point(time_s, values)
    return tracks.build_track_recordings(source, FORMAT, [track], has_date=start_date is not None)
