"""Write flight parameters as a CSV in Crosscheck's own flight format."""

import pyarrow as pa
from pyarrow import csv as arrow_csv

from app.core.signal import FLIGHT_PARAMETER_UNITS
from app.readers.formats.flight.flight_csv import HEADINGS

HEADINGS_BY_KIND = {
    kind: heading for heading, (kind, unit) in HEADINGS.items() if unit == FLIGHT_PARAMETER_UNITS[kind]
}


def write_flight_csv(path, columns):
    """`columns` holds arrays by kind, with `time_s`. Any other key is written as a heading."""
    table = {
        HEADINGS_BY_KIND.get(kind, kind): values.round(6 if kind in ("latitude", "longitude") else 2)
        for kind, values in columns.items()
    }
    arrow_csv.write_csv(pa.table(table), path, arrow_csv.WriteOptions(quoting_header="none"))
    return path
