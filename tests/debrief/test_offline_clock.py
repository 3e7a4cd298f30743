import pytest

from app.debrief.offline import FlightReadOptions, read_flight
from app.scenarios.library import load_scenario


def test_seconds_of_flight_data_count_from_its_first_row(tmp_path):
    path = tmp_path / "flight.csv"
    path.write_text("time_s,altitude_ft\n" + "".join(f"{95 + index},{3000 - index}\n" for index in range(60)))
    loaded = read_flight([path], load_scenario("none"), FlightReadOptions("UTC"), lambda *_: None)
    assert loaded.log_placement.to_own(loaded.flight.span.start_s) == pytest.approx(0)
