"""The CSV export of Flight Recorder for Microsoft Flight Simulator, in feet and knots."""

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.flight.parameters import ParameterColumn, read_parameters
from app.readers.source import SourceFile
from app.readers.table import SourceTable
from app.readers.timing import split_runs

FORMAT = FileFormat("msfs_flight_recorder", "Flight Recorder (MSFS)")
REQUIRED_HEADINGS = ("milliseconds", "latitude", "longitude", "altitude", "pitch", "bank", "trueheading")
PARAMETERS = (
    ParameterColumn("altitude", "altitude"),
    ParameterColumn("height", "altitudeaboveground"),
    ParameterColumn("speed", "indicatedairspeed"),
    ParameterColumn("heading", "magneticheading"),
    ParameterColumn("heading", "trueheading"),
    ParameterColumn("true_heading", "trueheading"),
    ParameterColumn("latitude", "latitude"),
    ParameterColumn("longitude", "longitude"),
    ParameterColumn("ground_speed", "groundspeed"),
    ParameterColumn("ground_speed", "gpsgroundspeed"),
    # SimConnect's pitch is positive nose down, and its bank positive to the left.
    ParameterColumn("pitch", "pitch", sign=-1),
    ParameterColumn("roll", "bank", sign=-1),
    ParameterColumn("load_factor", "gforce"),
    ParameterColumn("gear_down", "gearhandleposition"),
    ParameterColumn("on_ground", "isonground"),
    ParameterColumn("flaps", "trailingedgeflapsleftpercent"),
    ParameterColumn("flaps", "flapshandleindex"),
    ParameterColumn("speedbrake", "spoilerhandleposition"),
)


def recognises(source: SourceFile) -> bool:
    return SourceTable.find(source, *REQUIRED_HEADINGS) is not None


def read(source: SourceFile) -> list[ParsedRecording]:
    table = SourceTable.find(source, *REQUIRED_HEADINGS)
    assert table
    time_index = table.require_column("milliseconds", "Milliseconds")
    data = read_parameters(table, PARAMETERS, {time_index: table.create_number_parser()})
    runs = split_runs(source, data.cells[time_index] / 1000, None)
    return FORMAT.build_recordings(runs, data.build_columns(source))
