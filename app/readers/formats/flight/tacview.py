"""Tacview ACMI 2 text recordings. Units are metric, and a line holds only the values that changed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.core.recording import ParsedRecording
from app.readers import limits
from app.readers.assemble import FileFormat
from app.readers.flight import tracks
from app.readers.source import SourceFile
from app.readers.units import FEET_PER_METRE, KNOTS_PER_METRE_PER_S

FORMAT = FileFormat("tacview", "Tacview recording")
GLOBAL_ID = "0"
# The fields of `T=`, by their count. U, V and the last heading are flat-world coordinates.
POSITION_FIELDS = ("longitude", "latitude", "altitude")
ATTITUDE_FIELDS = (*POSITION_FIELDS, "roll", "pitch", "true_heading")
TRANSFORM_FIELDS = {3: POSITION_FIELDS, 5: POSITION_FIELDS, 6: ATTITUDE_FIELDS, 9: ATTITUDE_FIELDS}
# Property: (kind, factor).
PROPERTIES = {
    "IAS": ("speed", KNOTS_PER_METRE_PER_S),
    "AGL": ("height", FEET_PER_METRE),
    "HDM": ("heading", 1.0),
    "VerticalGForce": ("load_factor", 1.0),
    "LandingGear": ("gear_down", 1.0),
    "OnGround": ("on_ground", 1.0),
    "Flaps": ("flaps", 1.0),
    "AirBrakes": ("speedbrake", 1.0),
    "EngineRPM": ("rpm_1", 1.0),
    "EngineRPM2": ("rpm_2", 1.0),
}
TEXT_PROPERTY_PATTERN = re.compile(
    r"\w*Name|Type|Parent|Next|CallSign|Registration|Squawk|ICAO24|Pilot|Group|Label|\w+Target\d?"
)
# Simulators export these only for the aircraft that the user flies.
COCKPIT_PROPERTIES = {"Throttle", "FuelWeight", "PilotHeadYaw", "PitchControlInput", "AOA", "IAS", "AGL"}
SIMULATOR_PATTERN = r"(?i)DCS|Falcon|BMS|IL-?2|X-?Plane|Simulator|MSFS|FSX|Prepar3D|FlightGear"


@dataclass
class _RecordedObject:
    properties: dict[str, str] = field(default_factory=dict)  # the latest value of each
    update_count: int = 0

    @property
    def is_aircraft(self) -> bool:
        tags = self.properties.get("Type", "Air").split("+")
        return "T" in self.properties and not {"Air", "FixedWing", "Rotorcraft"}.isdisjoint(tags)

    @property
    def identity(self) -> tuple[str, str]:
        return self.properties.get("Name", "")[:60], self.properties.get("Pilot", "")[:60]


def recognises(source: SourceFile) -> bool:
    return any(line.strip() == "FileType=text/acmi/tacview" for line in source.top_lines[:3])


def read(source: SourceFile) -> list[ParsedRecording]:
    limits.check_size(source.name, source.size, limits.MAX_TRACK_BYTES)
    objects: dict[str, _RecordedObject] = defaultdict(_RecordedObject)
    first_frame_s = math.inf
    for frame_s, object_id, text in _iter_updates(source):
        objects[object_id].properties |= _parse_properties(text)
        objects[object_id].update_count += 1
        limits.check_count(source.name, "objects", len(objects), limits.MAX_TRACK_OBJECTS)
        if object_id != GLOBAL_ID:
            first_frame_s = min(first_frame_s, frame_s)
    settings = objects.pop(GLOBAL_ID, _RecordedObject()).properties
    origin_s = tracks.parse_unix_time_s(settings.get("ReferenceTime"))
    if re.search(SIMULATOR_PATTERN, settings.get("DataSource", "")):  # its reference time is simulated
        origin_s = tracks.parse_unix_time_s(settings.get("RecordingTime")) - first_frame_s
    has_date = math.isfinite(origin_s)
    object_ids = _select_aircraft(source, objects, settings.get("Author"))
    track_list = _read_tracks(source, object_ids, settings, origin_s if has_date else 0.0)
    return tracks.build_track_recordings(source, FORMAT, track_list, has_date=has_date)


def _iter_updates(source: SourceFile) -> Iterator[tuple[float, str, str]]:
    """Yield the frame time, the object id and the properties of each line."""
    frame_s, pending_text = 0.0, ""
    with source.path.open(encoding=source.encoding, errors="replace") as file:
        for line in file:
            if line.endswith("\\\n"):  # a text value continues on the next line
                pending_text = pending_text or line[:-2]
                continue
            text, pending_text = (pending_text + line).strip(), ""
            object_id, _, properties = text.partition(",")
            if text.startswith("#"):
                frame_s = tracks.parse_number(text[1:])
            elif object_id.isalnum() and abs(frame_s) < 1e9:
                yield frame_s, object_id.lower().lstrip("0") or GLOBAL_ID, properties


def _parse_properties(text: str) -> dict[str, str]:
    fields = re.split(r"(?<!\\),", text) if "\\" in text else text.split(",")
    return {name: value.replace("\\,", ",") for name, _, value in (part.partition("=") for part in fields)}


def _select_aircraft(source: SourceFile, objects: dict[str, _RecordedObject], author: str | None) -> set[str]:
    """Return the ids of the recording pilot's aircraft, which gets a new id at each restart of the flight."""
    aircraft = {object_id: entry for object_id, entry in objects.items() if entry.is_aircraft}
    if not aircraft:
        raise source.build_error("has no aircraft in it. Check that the recording ran during the flight.")
    selected_id, selected = max(
        aircraft.items(),
        key=lambda item: (
            bool(author) and item[1].properties.get("Pilot") == author,
            len(COCKPIT_PROPERTIES & item[1].properties.keys()),
            "Pilot" in item[1].properties,
            item[1].update_count,
        ),
    )
    name, pilot = selected.identity
    object_ids = {selected_id} | {
        key for key, entry in aircraft.items() if pilot and entry.identity == (name, pilot)
    }
    if len(aircraft) > len(object_ids):
        source.notes.append(
            f"Read {name or selected_id}{f' ({pilot})' if pilot else ''}, one of {len(aircraft):,} aircraft. "
            "To debrief another, export it alone from Tacview."
        )
    return object_ids


def _read_tracks(
    source: SourceFile, object_ids: set[str], settings: dict[str, str], origin_s: float
) -> list[tracks.Track]:
    references = {
        kind: tracks.parse_number(settings.get(f"Reference{kind.capitalize()}", "0"))
        for kind in ("longitude", "latitude")
    }
    track_by_id = {object_id: tracks.Track(source) for object_id in sorted(object_ids)}
    states: dict[str, dict[str, float]] = defaultdict(dict)
    for frame_s, object_id, text in _iter_updates(source):
        if object_id not in object_ids:
            continue
        state, properties = states[object_id], _parse_properties(text)
        fields = properties.pop("T", "").split("|")
        for kind, field_text in zip(TRANSFORM_FIELDS.get(len(fields), ()), fields, strict=False):
            if field_text:
                factor = FEET_PER_METRE if kind == "altitude" else 1.0
                state[kind] = tracks.parse_number(field_text) * factor + references.get(kind, 0.0)
        for name, value in properties.items():
            if name in PROPERTIES:
                state[PROPERTIES[name][0]] = tracks.parse_number(value) * PROPERTIES[name][1]
            elif not TEXT_PROPERTY_PATTERN.fullmatch(name) and not math.isnan(tracks.parse_number(value)):
                state[tracks.AUXILIARY_PREFIX + name] = tracks.parse_number(value)
        if len(fields) in TRANSFORM_FIELDS:
            track_by_id[object_id].add_point(origin_s + frame_s, state)
    return list(track_by_id.values())
