"""Read the rig's `Timestamp,HR,GSR` log, with whole-second timestamps and GSR in Grove sensor counts."""

from datetime import UTC

import numpy as np

from app.core.recording import ParsedRecording
from app.core.signal import GROVE_COUNTS, FloatArray
from app.readers.assemble import FileFormat, SignalColumn
from app.readers.errors import MappingRequiredError
from app.readers.source import SourceFile
from app.readers.table import SourceTable
from app.readers.text import normalise_name
from app.readers.timestamps import TimestampParser
from app.readers.timing import split_runs

FORMAT = FileFormat("rig_csv", "Rig heart rate and skin response")
TIME_PATTERN, HR_PATTERN, GSR_PATTERN = (
    r"timestamp.*|(date)?time",
    r"(hr|bpm|heartrate)(bpm)?",
    r"gsr(raw|counts)?",
)
MAX_ADC_COUNT = 1023  # the Arduino's ADC has 10 bits


def recognises(source: SourceFile) -> bool:
    return SourceTable.find(source, TIME_PATTERN, HR_PATTERN, GSR_PATTERN) is not None


def read(source: SourceFile) -> list[ParsedRecording]:
    table = SourceTable.find(source, TIME_PATTERN, HR_PATTERN, GSR_PATTERN)
    assert table
    time_index, hr_index, gsr_index = (
        table.require_column(TIME_PATTERN, "Timestamp"),
        table.require_column(HR_PATTERN, "HR"),
        table.require_column(GSR_PATTERN, "GSR"),
    )
    timestamp_parser = TimestampParser()
    cells = table.read_columns(
        {
            time_index: timestamp_parser,
            hr_index: table.create_number_parser(),
            gsr_index: table.create_number_parser(),
        }
    )
    if timestamp_parser.has_date and normalise_name(table.headings[time_index]).endswith("utc"):
        timestamp_parser.zone = timestamp_parser.zone or UTC
    has_timestamp = ~np.isnan(cells[time_index])
    if not has_timestamp.any() or not _are_adc_counts(cells[gsr_index][has_timestamp]):
        raise MappingRequiredError(
            f"{source.name} has the rig's headings, but not its clock times and whole GSR counts up to "
            f"{MAX_ADC_COUNT}. Say what its columns are in a mapping."
        )
    if (
        source.ends_mid_line
        and len(has_timestamp) > 1
        and not cells[gsr_index][-1] > cells[gsr_index][-2] / 5
    ):
        cells = {index: column[:-1] for index, column in cells.items()}
        table.report_truncation()
    columns = [
        SignalColumn("hr", "bpm", cells[hr_index]),
        SignalColumn("gsr", GROVE_COUNTS, cells[gsr_index]),
    ]
    return FORMAT.build_recordings(split_runs(source, cells[time_index], timestamp_parser), columns)


def _are_adc_counts(gsr: FloatArray) -> bool:
    """Return whether over 90% of `gsr` could be ADC counts: integers up to MAX_ADC_COUNT.

    Counts fall with arousal and microsiemens rise, so the wrong unit would invert the stress result.
    """
    return bool(np.mean((gsr % 1 > 0) | (gsr > MAX_ADC_COUNT)) < 0.1)
