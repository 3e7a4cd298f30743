"""Kinematic flights with known events, laid along a real runway."""

from dataclasses import dataclass, field

import numpy as np

from app.core.signal import FLIGHT_PARAMETER_UNITS, Signal

FEET_PER_DEGREE = 364_800
# Latitude, longitude, true course and elevation of a landing threshold.
RUNWAYS = {
    ("KDTW", "21L"): (42.21970, -83.33410, 208.6, 632),
    ("KDEN", "35L"): (39.82830, -104.66100, 0.5, 5431),
    (None, None): (-40.0, -120.0, 75.0, 2000),
}
ALL_KINDS = (
    *("altitude", "height", "speed", "ground_speed", "vertical_speed", "latitude", "longitude", "roll"),
    *("gear_down", "flaps", "localizer", "glideslope", "selected_speed", "n1_1", "n1_2", "on_ground"),
)
NOISE = {"altitude": 3, "height": 0.5, "speed": 1, "vertical_speed": 50, "roll": 1, "localizer": 0.05}


@dataclass
class FlightPlan:
    """Waypoints of (time, height, speed). Each leg is positioned by its own anchor on the runway."""

    speed_kt: float = 135
    waypoints: list = field(default_factory=list)
    legs: list = field(default_factory=list)  # (start_s, anchor_s, feet past the threshold at anchor_s)
    events: list = field(default_factory=list)  # (outcome, t_s)

    def __post_init__(self):
        self.waypoints = [(0.0, 0, 0), (20.0, 0, 0)]

    def extend(self, duration_s, height_ft, speed_share):
        self.waypoints.append((self.waypoints[-1][0] + duration_s, height_ft, speed_share * self.speed_kt))
        return self.waypoints[-1][0]

    def add_rejected_takeoff(self):
        self.legs.append((self.waypoints[-1][0], self.waypoints[-1][0], 0))
        self.events.append(("rejected", self.extend(20, 0, 0.75)))
        self.extend(15, 0, 0)
        self.extend(40, 0, 0)
        return self

    def add_takeoff(self):
        self.legs.append((self.waypoints[-1][0], self.waypoints[-1][0], 0))
        self.events.append(("takeoff", self.extend(30, 0, 1.05)))
        self.extend(80, 1800, 1.2)
        return self

    def add_approach(self, outcome, lowest_ft=0):
        start_s = self.extend(40, 1800, 1.2)
        self.extend(240, 1800, 1)
        sink_fps = self.speed_kt * 1.688 * np.tan(np.radians(3))
        if outcome == "go_around":
            end_s = self.extend((1800 - lowest_ft) / sink_fps, lowest_ft, 1)
            self.legs.append((start_s, end_s, 1000 - lowest_ft * 19))
        else:
            self.extend(1780 / sink_fps, 20, 1)
            end_s = self.extend(4, 0, 0.95)
            self.legs.append((start_s, end_s, 1300))
        self.events.append((outcome, end_s))
        if outcome == "landing":
            self.extend(30, 0, 0)
            self.extend(60, 0, 0)
            return self
        if outcome == "touch_and_go":
            self.extend(8, 0, 0.78)
            self.extend(8, 0, 1.05)
        self.extend(80, 1800, 1.2)
        return self

    def record(self, location=("KDTW", "21L"), *, rate_hz=4, seed=0, altimeter_error_ft=0, kinds=ALL_KINDS):
        """Columns by kind, with `time_s`. The aircraft returns to each leg's start smoothly."""
        waypoint_s, heights_ft, speeds_kt = np.array(self.waypoints).T
        t_s = np.arange(0, waypoint_s[-1], 1 / rate_hz)
        height_ft, speed_kt = np.interp(t_s, waypoint_s, heights_ft), np.interp(t_s, waypoint_s, speeds_kt)
        flown_ft = np.cumsum(speed_kt) * 1.688 / rate_hz
        shift_s, shifts_ft = [], []
        for start_s, anchor_s, anchor_ft in self.legs:
            shift_ft = anchor_ft - np.interp(anchor_s, t_s, flown_ft)
            is_airborne = np.interp(start_s, t_s, height_ft) > 0
            shift_s += [start_s, start_s + 200] if is_airborne else [start_s - 40, start_s]
            shifts_ft += [shifts_ft[-1] if shifts_ft else shift_ft, shift_ft]
        along_ft = flown_ft + np.interp(t_s, shift_s, shifts_ft)
        latitude, longitude, course_deg, elevation_ft = RUNWAYS[location]
        along_deg, course, ones = along_ft / FEET_PER_DEGREE, np.radians(course_deg), np.ones_like(t_s)
        columns = {
            "altitude": height_ft + elevation_ft + altimeter_error_ft,
            "height": height_ft,
            "speed": speed_kt,
            "ground_speed": speed_kt,
            "vertical_speed": np.gradient(height_ft, t_s) * 60,
            "latitude": latitude + along_deg * np.cos(course),
            "longitude": longitude + along_deg * np.sin(course) / np.cos(np.radians(latitude)),
            "gear_down": (height_ft < 1700) * 1.0,
            "on_ground": (height_ft <= 0) * 1.0,
            "flaps": 30 * ones,
            "selected_speed": self.speed_kt * ones,
            "n1_1": 55 * ones,
            "n1_2": 55 * ones,
        }
        rng = np.random.default_rng(seed)
        return {"time_s": t_s} | {
            kind: columns.get(kind, 0) + rng.normal(0, NOISE.get(kind, 0), len(t_s)) for kind in kinds
        }


def build_signals(columns):
    t_s = columns["time_s"]
    return [Signal(k, FLIGHT_PARAMETER_UNITS[k], t_s, v) for k, v in columns.items() if k != "time_s"]
