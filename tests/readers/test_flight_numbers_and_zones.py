"""Flight tables with one mark for decimals and thousands, and with times of day in UTC."""

import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from app.clock.placement import PlacementInput, compute_layout
from app.core.errors import InvalidInputError
from app.readers.read import read_file
from tests.support.prerequisites import require_shared_data


def read_altitudes(tmp_path, cells, separator=","):
    mark = "," if any("," in cell for cell in cells) else "."
    rows = [
        ("time_s", "altitude_ft", "airspeed_kt"),
        *((str(i), cell, f"80{mark}5") for i, cell in enumerate(cells)),
    ]
    path = tmp_path / "flight.csv"
    path.write_text("".join(separator.join(row) + "\n" for row in rows))
    return next(signal for signal in read_file(path)[0].signals if signal.kind == "altitude").values.tolist()


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["980", "995", "1.010", "1.025"], ",", [980, 995, 1010, 1025]),
        (["980", "995", "1,010", "1,025"], ";", [980, 995, 1010, 1025]),
        (["980.5", "995.5", "1.010.5", "1.025.5"], ",", [980.5, 995.5, 1010.5, 1025.5]),
        (["0.5", "1.125", "12.375", "25"], ",", [0.5, 1.125, 12.375, 25]),
        (["90.125", "99.875", "110.250", "120.000"], ",", [90.125, 99.875, 110.25, 120]),
    ],
)
def test_neighbouring_values_show_whether_a_mark_groups_thousands(tmp_path, cells, separator, expected):
    assert read_altitudes(tmp_path, cells, separator) == expected


@pytest.mark.parametrize(
    ("zone", "utc_day"), [("Europe/Berlin", 20), ("Pacific/Kiritimati", 19), ("Pacific/Pago_Pago", 21)]
)
def test_zulu_times_of_day_are_placed_in_utc_on_the_local_date(zone, utc_day):
    (recording,) = read_file(Path(__file__).with_name("flight_cases") / "dynon_d180.csv")
    log = PlacementInput("log", "log.csv", recording.clock, recording.span, "signals")
    layout = compute_layout([log], zone=zone, fallback_date=date(2026, 5, 20))
    start_s = layout.recordings["log"].placement.to_timeline(recording.span.start_s)
    assert datetime.fromtimestamp(start_s, UTC) == datetime(2026, 5, utc_day, 10, tzinfo=UTC)


def test_a_garmin_log_with_one_mark_for_both_reads_like_the_original(tmp_path):
    lines = require_shared_data("flights/g1000_circuits.csv").read_text("latin-1").splitlines(keepends=True)
    text = "".join(lines[:3] + lines[900:1000])
    altitudes = []
    for content in (text, re.sub(r" (\d)(\d{3}\.\d,)", r"\1.\2", text)):
        (path := tmp_path / "log.csv").write_text(content)
        altitudes += [
            signal.values.tolist() for signal in read_file(path)[0].signals if signal.kind == "altitude"
        ]
    assert max(altitudes[0]) > 1000
    assert altitudes[0] == altitudes[1]


def test_altitudes_that_are_all_grouped_are_refused(tmp_path):
    rows = (f"{t_s},{(7000 - 10 * t_s) / 1000:.3f},-600,80.5\n" for t_s in range(150))
    (path := tmp_path / "flight.csv").write_text(
        "time_s,altitude_ft,vertical_speed_fpm,airspeed_kt\n" + "".join(rows)
    )
    with pytest.raises(InvalidInputError, match="groups thousands"):
        read_file(path)
