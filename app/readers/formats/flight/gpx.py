"""GPX 1.0 and 1.1 tracks. Elevations are in metres, and GPX 1.0's speeds in m/s."""

import math

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.flight import tracks
from app.readers.source import SourceFile
from app.readers.units import FEET_PER_METRE, KNOTS_PER_METRE_PER_S

FORMAT = FileFormat("gpx", "GPX track")
# Child of `trkpt`: (kind, factor). Extensions use the same names, but with units that vary by vendor.
POINT_ELEMENTS = {
    "ele": ("altitude", FEET_PER_METRE),
    "speed": ("ground_speed", KNOTS_PER_METRE_PER_S),
    "course": ("track", 1.0),
}


def recognises(source: SourceFile) -> bool:
    return tracks.has_xml_root(source, "gpx")


def read(source: SourceFile) -> list[ParsedRecording]:
    track_list = [tracks.Track(source)]
    values: dict[str, float] = {}
    time_s = math.nan
    for path, element in tracks.iter_xml_elements(source):
        match path[-2:]:
            case [_, "trk"] if track_list[-1].times_s:
                track_list.append(tracks.Track(source))
            case [_, "trkpt"]:
                values["latitude"] = tracks.parse_number(element.get("lat"))
                values["longitude"] = tracks.parse_number(element.get("lon"))
                track_list[-1].add_point(time_s, values)
                values, time_s = {}, math.nan
            case ["trkpt", "time"]:
                time_s = tracks.parse_unix_time_s(element.text)
            case ["trkpt", name] if name in POINT_ELEMENTS:
                kind, factor = POINT_ELEMENTS[name]
                values[kind] = tracks.parse_number(element.text) * factor
            case ["TrackPointExtension", "hr"]:
                values["hr"] = tracks.parse_number(element.text)
            case [_, name] if "trkpt" in path and not math.isnan(value := tracks.parse_number(element.text)):
                values[tracks.AUXILIARY_PREFIX + name] = value
    return tracks.build_track_recordings(source, FORMAT, track_list)
