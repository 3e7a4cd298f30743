"""FlightGear's property logger: `Time` in seconds, then a property's path or name for each column."""

import re

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.flight.parameters import ParameterColumn, read_parameters
from app.readers.source import SourceFile
from app.readers.table import SourceTable
from app.readers.timing import split_runs

# Users choose the properties and their titles, so a saved mapping takes precedence.
FORMAT = FileFormat("flightgear", "FlightGear log", is_fallback=True)
SIGNATURE_PATTERN = re.compile(r"(?i)(^|/)(altitude(-agl)?-ft|airspeed-kt|vertical-speed-fps|latitude-deg)$")
PARAMETERS = (
    ParameterColumn("altitude", "(instrumentationaltimeter)?indicatedaltitudeft"),
    ParameterColumn("altitude", "(position)?altitudeft"),
    ParameterColumn("height", "(position)?gearaglft"),
    ParameterColumn("height", "(position)?altitudeaglft"),
    ParameterColumn("speed", "(instrumentationairspeedindicator)?indicatedspeedkt"),
    ParameterColumn("speed", "(velocities)?airspeedkt"),
    ParameterColumn("vertical_speed", "(velocities)?verticalspeedfps", "ft/s"),
    ParameterColumn("heading", "(orientation)?headingmagneticdeg"),
    ParameterColumn("heading", "(orientation)?headingdeg"),
    ParameterColumn("true_heading", "(orientation)?headingdeg"),
    ParameterColumn("latitude", "(position)?latitudedeg"),
    ParameterColumn("longitude", "(position)?longitudedeg"),
    ParameterColumn("ground_speed", "(velocities)?groundspeedkt"),
    ParameterColumn("track", "(orientation)?trackdeg"),
    ParameterColumn("pitch", "(orientation)?pitchdeg"),
    ParameterColumn("roll", "(orientation)?rolldeg"),
    ParameterColumn("load_factor", "(accelerations)?pilotg"),
    ParameterColumn("gear_down", "geargear[12]?positionnorm"),
    ParameterColumn("gear_down", "(controlsgear)?geardown"),
    ParameterColumn("on_ground", "geargear[12]wow"),  # gear 0 is usually the nose wheel
    ParameterColumn("flaps", "(surfacepositions)?flapposnorm"),
    ParameterColumn("flaps", "(controlsflight)?flaps"),
    ParameterColumn("speedbrake", "(surfacepositions)?speedbrakeposnorm"),
    ParameterColumn("speedbrake", "(controlsflight)?speedbrake"),
    ParameterColumn("selected_altitude", "(autopilotsettings)?targetaltitudeft"),
    ParameterColumn("selected_heading", "(autopilotsettings)?headingbugdeg"),
    ParameterColumn("selected_speed", "(autopilotsettings)?targetspeedkt"),
    *(ParameterColumn(f"n1_{index + 1}", f"enginesengine{index or ''}n1") for index in range(4)),
    *(ParameterColumn(f"rpm_{index + 1}", f"enginesengine{index or ''}rpm") for index in range(2)),
)


def recognises(source: SourceFile) -> bool:
    return _find_table(source) is not None


def _find_table(source: SourceFile) -> SourceTable | None:
    if (table := SourceTable.find(source, "time")) is None:
        return None
    headings = [heading.replace("[0]", "") for heading in table.headings]
    time_index = table.require_column("time", "Time")
    first_times = ["".join(row[time_index : time_index + 1]) for row in source.top_rows[table.first_row :]]
    is_elapsed = not any(re.search(r":|^\d{10}", text) for text in first_times)
    is_flightgear = is_elapsed and any(map(SIGNATURE_PATTERN.search, headings))
    return SourceTable(source, headings, table.first_row) if is_flightgear else None


def read(source: SourceFile) -> list[ParsedRecording]:
    table = _find_table(source)
    assert table
    time_index = table.require_column("time", "Time")
    data = read_parameters(
        table, PARAMETERS, {time_index: table.create_number_parser()}, infers_other_columns=True
    )
    return FORMAT.build_recordings(
        split_runs(source, data.cells[time_index], None), data.build_columns(source)
    )
