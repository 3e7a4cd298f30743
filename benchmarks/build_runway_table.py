"""Build app/flight/runways.csv.gz from OurAirports' runways.csv (public domain).

python -m benchmarks.build_runway_table PATH/TO/runways.csv
"""

import csv
import gzip
import io
import math
import sys
from pathlib import Path

from app.flight.runways import TABLE_PATH, project_position

END_FIELDS = {
    "ident": None,
    "latitude_deg": 5,
    "longitude_deg": 5,
    "elevation_ft": 0,
    "displaced_threshold_ft": 0,
}
HEADINGS = ["airport_ident", *(f"{end}_{field}" for end in ("le", "he") for field in END_FIELDS)]
MIN_LENGTH_FT, MAX_LENGTH_FT = 500, 30_000  # excludes helipads and mistyped coordinates


def is_usable(row: dict[str, str]) -> bool:
    """An open runway with an identifier and coordinates for both ends."""
    coordinates = [row[f"{end}_{axis}_deg"] for end in ("le", "he") for axis in ("latitude", "longitude")]
    if row["closed"] == "1" or not all([*coordinates, row["le_ident"], row["he_ident"]]):
        return False
    return MIN_LENGTH_FT <= math.hypot(*project_position(*map(float, coordinates))) <= MAX_LENGTH_FT


def format_cell(heading: str, text: str) -> str:
    decimals = END_FIELDS.get(heading[3:])
    return f"{float(text):.{decimals}f}" if text and decimals is not None else text


def build_table(source_path: Path) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(HEADINGS)
    with source_path.open(encoding="utf-8", newline="") as file:
        for row in filter(is_usable, csv.DictReader(file)):
            writer.writerow(format_cell(heading, row[heading]) for heading in HEADINGS)
    return output.getvalue().encode()


if __name__ == "__main__":
    TABLE_PATH.write_bytes(gzip.compress(build_table(Path(sys.argv[1])), mtime=0))
