"""KML tracks: `gx:Track`, or point placemarks with timestamps. A KMZ is read as a zip archive."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.flight import tracks
from app.readers.source import SourceFile
from app.readers.units import FEET_PER_METRE

FORMAT = FileFormat("kml", "KML track")


@dataclass
class _Geometry:
    """The parallel lists of one `gx:Track` or point placemark."""

    times_s: list[float] = field(default_factory=list)
    coordinates: list[str] = field(default_factory=list)
    arrays: dict[str, list[float]] = field(default_factory=dict)

    def add_to_track(self, track: tracks.Track, altitude_mode: str) -> None:
        vertical_kind = "height" if altitude_mode == "relativeToGround" else "altitude"
        points = [
            [*map(tracks.parse_number, re.split(r"[\s,]+", text.strip())), math.nan, math.nan][:3]
            for text in self.coordinates
        ]
        # A writer with no altitudes fills in zeros, and leaves the points clamped to the ground.
        has_altitude = altitude_mode in ("absolute", "relativeToGround") or any(point[2] for point in points)
        for index, (time_s, point) in enumerate(zip(self.times_s, points, strict=False)):
            values = {name: array[index] for name, array in self.arrays.items() if len(array) == len(points)}
            values |= {"latitude": point[1], "longitude": point[0]}
            track.add_point(
                time_s, values | ({vertical_kind: point[2] * FEET_PER_METRE} if has_altitude else {})
            )


def recognises(source: SourceFile) -> bool:
    return tracks.has_xml_root(source, "kml")


def read(source: SourceFile) -> list[ParsedRecording]:
    track_list: list[tracks.Track] = []
    placemark_track = tracks.Track(source)
    geometry, point = _Geometry(), _Geometry()
    altitude_modes: dict[str, str] = defaultdict(str)
    array: list[float] = []

    def finish_track() -> None:
        if geometry.coordinates:
            track_list.append(tracks.Track(source))
            geometry.add_to_track(track_list[-1], altitude_modes.pop("Track", altitude_modes["MultiTrack"]))

    for path, element in tracks.iter_xml_elements(source):
        match path[-2:]:
            case ["Track", "when"]:
                geometry.times_s.append(tracks.parse_unix_time_s(element.text))
            case ["Track", "coord"]:
                geometry.coordinates.append(element.text or "")
            case ["SimpleArrayData", "value"]:
                array.append(tracks.parse_number(element.text))
            case [_, "SimpleArrayData"]:
                geometry.arrays[tracks.AUXILIARY_PREFIX + element.get("name", "value")], array = array, []
            case ["TimeStamp", "when"] if path[-3:-2] == ["Placemark"]:
                point.times_s.append(tracks.parse_unix_time_s(element.text))
            case ["Point", "coordinates"]:
                point.coordinates.append(element.text or "")
            case [parent, "altitudeMode"]:
                altitude_modes[parent] = (element.text or "").strip()
            case [_, "Track"]:
                if len(geometry.times_s) != len(geometry.coordinates):
                    raise source.build_error(
                        f"has a track with {len(geometry.times_s):,} times and "
                        f"{len(geometry.coordinates):,} positions. Export it again."
                    )
                finish_track()
                geometry = _Geometry()
            case [_, "Placemark"]:
                point.add_to_track(placemark_track, altitude_modes["Point"])
                point = _Geometry()
                altitude_modes.clear()
    finish_track()  # of a file that is cut off
    return tracks.build_track_recordings(source, FORMAT, track_list or [placemark_track])
