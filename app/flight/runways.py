"""Finds the runway under or ahead of an aircraft, in a table built from OurAirports (public domain)."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv as arrow_csv

from app.core.signal import FloatArray
from app.flight.arrays import round_optional
from app.flight.result import RunwayGeometry

TABLE_PATH = Path(__file__).with_name("runways.csv.gz")
FEET_PER_DEGREE = 364_800
FEET_PER_NM = 6076.12
MAX_OFFSET_FT = 500  # position error of a recorder plus survey error of the table
MAX_COURSE_ERROR_DEG = 20
MAX_OVERRUN_FT = 1500
MAX_AIRPORT_DISTANCE_FT = 12_000
SEARCH_RADIUS_DEG = 0.25
FINAL_CONE_SLOPE = 0.15  # lateral tolerance per foot before the runway


def project_position(latitude: Any, longitude: Any, origin_latitude: Any, origin_longitude: Any) -> Any:
    """(east_ft, north_ft) from the origin, for scalars or arrays. Accurate over the length of a final."""
    east_deg = (longitude - origin_longitude + 180) % 360 - 180
    east_ft = east_deg * np.cos(np.radians(origin_latitude)) * FEET_PER_DEGREE
    return east_ft, (latitude - origin_latitude) * FEET_PER_DEGREE


def compute_angle_difference(first_deg: Any, second_deg: Any) -> Any:
    """The absolute difference, from 0 to 180 degrees, for scalars or arrays."""
    return np.abs((first_deg - second_deg + 180) % 360 - 180)


def _rotate_to_course(east_ft: Any, north_ft: Any, course_deg: Any) -> tuple[FloatArray, FloatArray]:
    sine, cosine = np.sin(np.radians(course_deg)), np.cos(np.radians(course_deg))
    return east_ft * sine + north_ft * cosine, east_ft * cosine - north_ft * sine


def compute_runway_coordinates(
    runway: RunwayGeometry, latitude: FloatArray, longitude: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Feet past the landing threshold, and feet right of the centreline."""
    east_ft, north_ft = project_position(latitude, longitude, runway.latitude_deg, runway.longitude_deg)
    along_ft, offset_ft = _rotate_to_course(east_ft, north_ft, runway.true_course_deg)
    return along_ft - runway.displaced_threshold_ft, offset_ft


@dataclass(frozen=True)
class RunwayMatch:
    airport: str | None = None
    geometry: RunwayGeometry | None = None

    @property
    def runway_name(self) -> str | None:
        return self.geometry.name if self.geometry else None


@cache
def _load_table() -> dict[str, NDArray[Any]]:
    """Columns with one row for each landing direction."""
    text_types = dict.fromkeys(("airport_ident", "le_ident", "he_ident"), pa.string())
    with pa.input_stream(str(TABLE_PATH), compression="gzip") as stream:
        table = arrow_csv.read_csv(stream, convert_options=arrow_csv.ConvertOptions(column_types=text_types))

    def join_ends(field: str, ends: tuple[str, str] = ("le", "he")) -> NDArray[Any]:
        return np.concatenate([table[f"{end}_{field}"].to_numpy() for end in ends])

    latitude, longitude = join_ends("latitude_deg"), join_ends("longitude_deg")
    opposite = ("he", "le")
    east_ft, north_ft = project_position(
        join_ends("latitude_deg", opposite), join_ends("longitude_deg", opposite), latitude, longitude
    )
    elevation_ft = join_ends("elevation_ft")
    return {
        "airport": np.tile(table["airport_ident"].to_numpy(), 2),
        "name": join_ends("ident"),
        "latitude": latitude,
        "longitude": longitude,
        "course": np.degrees(np.arctan2(east_ft, north_ft)) % 360,
        "length": np.hypot(east_ft, north_ft),
        "displaced": np.nan_to_num(join_ends("displaced_threshold_ft")),
        "elevation": np.where(np.isnan(elevation_ft), join_ends("elevation_ft", opposite), elevation_ft),
    }


def match_runway(latitude: float, longitude: float, course_deg: float, final_ft: float = 0) -> RunwayMatch:
    """The runway that the aircraft is on, or at most `final_ft` before, when moving along `course_deg`.

    On the ground (`final_ft` is 0), a position that fits no runway still gives the nearest airport.
    """
    table = _load_table()
    rows = np.flatnonzero(np.abs(table["latitude"] - latitude) < SEARCH_RADIUS_DEG)
    if not len(rows):
        return RunwayMatch()
    nearby = {name: column[rows] for name, column in table.items()}
    east_ft, north_ft = project_position(latitude, longitude, nearby["latitude"], nearby["longitude"])
    along_ft, offset_ft = _rotate_to_course(east_ft, north_ft, nearby["course"])
    before_ft = np.maximum(-along_ft, 0)
    fits = (
        (compute_angle_difference(nearby["course"], course_deg) <= MAX_COURSE_ERROR_DEG)
        & (before_ft <= final_ft + MAX_OVERRUN_FT)
        & (along_ft <= nearby["length"] + MAX_OVERRUN_FT)
        & (np.abs(offset_ft) <= MAX_OFFSET_FT + FINAL_CONE_SLOPE * np.minimum(before_ft, final_ft))
    )
    if not fits.any():
        distance_ft = np.hypot(east_ft, north_ft)
        is_near = not final_ft and distance_ft.min() <= MAX_AIRPORT_DISTANCE_FT
        return RunwayMatch(nearby["airport"][distance_ft.argmin()] if is_near else None)
    best = np.where(fits, np.abs(offset_ft) + 0.02 * before_ft, np.inf).argmin()
    geometry = _build_geometry(rows[best])
    return RunwayMatch(geometry.airport, geometry)


def list_airport_runways(airport: str) -> list[RunwayGeometry]:
    """Both landing directions of each runway of `airport`."""
    return [_build_geometry(row) for row in np.flatnonzero(_load_table()["airport"] == airport)]


def _build_geometry(row: int | np.intp) -> RunwayGeometry:
    table = _load_table()
    return RunwayGeometry(
        airport=table["airport"][row],
        name=table["name"][row],
        latitude_deg=float(table["latitude"][row]),
        longitude_deg=float(table["longitude"][row]),
        true_course_deg=round(float(table["course"][row]), 2),
        length_ft=round(float(table["length"][row])),
        displaced_threshold_ft=float(table["displaced"][row]),
        elevation_ft=round_optional(table["elevation"][row]),
    )
