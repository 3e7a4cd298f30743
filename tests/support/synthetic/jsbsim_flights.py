"""Seeded JSBSim lessons with at most one known fault: a take-off, a reposition, an approach and its end."""

import math
from dataclasses import dataclass

import numpy as np

from app.core.signal import FLIGHT_PARAMETER_UNITS, Signal
from app.flight.runways import list_airport_runways
from tests.support.synthetic.jsbsim_pilot import MODELS, RATE_HZ, SimulatedAircraft

# By aircraft class: a runway at sea level, and one above 5,000 ft.
RUNWAY_NAMES = {
    "transport": {"sea_level": ("KSFO", "28R"), "high": ("KDEN", "35L")},
    "light": {"sea_level": ("KPAO", "31"), "high": ("KEIK", "16")},
}
GLIDE_SLOPE = math.tan(math.radians(3))
LEVEL_HEIGHT_FT = 2200
# Fault: the finding type that shows it, and a word of its sentence.
FAULTS = {
    "fast": ("unstable_gate", "above the target"),
    "slow": ("unstable_gate", "below the target"),
    "dive": ("unstable_gate", "sink rate"),
    "off_glideslope": ("unstable_gate", "glideslope"),
    "off_localizer": ("unstable_gate", "localizer"),
    "late_gear": ("late_configuration", "gear"),
    "late_flaps": ("late_configuration", "flaps"),
    "late_go_around": ("unstable_continued", "before going around"),
    "timely_go_around": ("timely_go_around", "went around"),
    "steep_bank": ("bank_exceedance", "Bank"),
    "high_pitch": ("pitch_exceedance", "Pitch"),
    "altitude_bust": ("selected_altitude_exceedance", "selected altitude"),
    "long_landing": ("touchdown_distance", "past the threshold"),
    "hard_landing": ("touchdown_sink_rate", "at touchdown"),
    "engine_failure": ("engine_failure", "Engine 2"),
    "rejected_takeoff": ("rejected_takeoff", "rejected"),
}
TRANSPORT_FAULTS = ("late_gear", "late_flaps", "steep_bank", "high_pitch", "engine_failure")
NOISE = {
    "altitude": 4,
    "height": 0.5,
    "speed": 1,
    "ground_speed": 0.5,
    "vertical_speed": 40,
    "pitch": 0.3,
    "roll": 0.5,
    "latitude": 2e-5,
    "longitude": 2e-5,
    "localizer": 0.04,
    "glideslope": 0.04,
    "n1_1": 0.3,
    "n1_2": 0.3,
}


@dataclass(frozen=True)
class SimulatedLesson:
    columns: dict
    outcome: str
    end_s: float  # the touchdown, or the start of the go-around

    def record(self, rate_hz, seed):
        """Return the signals with sensor noise, and an altimeter error of up to 300 ft."""
        rng = np.random.default_rng(seed)
        stride = RATE_HZ // rate_hz
        rows = slice(int(rng.integers(stride)), None, stride)
        t_s = np.arange(len(self.columns["speed"]))[rows] / RATE_HZ
        # The crew flies the selected altitude by the same altimeter.
        errors = dict.fromkeys(("altitude", "selected_altitude"), rng.uniform(-300, 300))
        omitted_kind = rng.choice(["on_ground", ""])
        return [
            Signal(
                kind,
                FLIGHT_PARAMETER_UNITS[kind],
                t_s,
                np.array(values)[rows] + errors.get(kind, 0) + rng.normal(0, NOISE.get(kind, 0), len(t_s)),
            )
            for kind, values in self.columns.items()
            if kind != omitted_kind
        ]


def list_faults(aircraft_class):
    return [fault for fault in FAULTS if aircraft_class == "transport" or fault not in TRANSPORT_FAULTS]


def fly_lesson(aircraft_class, elevation, fault, seed):
    """`fault` is a key of `FAULTS`, or None for a clean flight."""
    airport, name = RUNWAY_NAMES[aircraft_class][elevation]
    runway = next(runway for runway in list_airport_runways(airport) if runway.name == name)
    aircraft = SimulatedAircraft(MODELS[aircraft_class], runway, np.random.default_rng(seed))
    script = _LessonScript(aircraft, fault, is_light=aircraft_class == "light")
    script.fly_takeoff()
    script.fly_level_segment()
    is_go_around = script.fly_approach()
    end_s = aircraft.t_s
    if is_go_around:
        script.fly_go_around()
    else:
        script.brake_to_taxi_speed()
    return SimulatedLesson(dict(aircraft.columns), "go_around" if is_go_around else "landing", end_s)


class _LessonScript:
    def __init__(self, aircraft, fault, *, is_light):
        self.aircraft, self.model, self.fault, self.is_light = aircraft, aircraft.model, fault, is_light
        self.severity = aircraft.rng.uniform(0, 1)
        self.aim_ft = 400 if is_light else 1000
        self.selected_speed_kt = self.model.approach_speed_kt

    def advance(self):
        aircraft = self.aircraft
        to_aim_ft = max(self.aim_ft - aircraft.along_ft, 100)
        glideslope_deg = math.degrees(math.atan2(aircraft.height_ft, to_aim_ft)) - 3
        localizer_deg = math.degrees(math.atan2(aircraft.offset_ft, to_aim_ft + 9000))
        aircraft.advance(
            glideslope=np.clip(glideslope_deg / 0.35, -2.5, 2.5),
            localizer=np.clip(localizer_deg / 1.1, -2.5, 2.5),
            selected_speed=self.selected_speed_kt,
            selected_altitude=aircraft.runway.elevation_ft + LEVEL_HEIGHT_FT,
        )

    def iter_samples(self, duration_s):
        """Yield the elapsed time, and advance the simulation after each."""
        for index in range(int(duration_s * RATE_HZ)):
            yield index / RATE_HZ
            self.advance()

    def fly_takeoff(self):
        aircraft, model = self.aircraft, self.model
        aircraft.reposition(0, 0, 0, flaps=0 if self.is_light else 0.4, gear=1)
        aircraft.set_brakes(1)
        list(self.iter_samples(15))
        aircraft.set_brakes(0)
        aircraft.set_throttle(1)
        rotation_s = 0
        for _ in self.iter_samples(110):
            aircraft.hold_offset()
            if self.fault == "rejected_takeoff" and aircraft.ground_speed_fps / 1.688 > (
                48 if self.is_light else 100
            ):
                return self.brake_to_taxi_speed()
            if rotation_s or aircraft.speed_kt > model.rotate_speed_kt:
                rotation_s += 1 / RATE_HZ
                aircraft.hold_pitch(min(2.5 * rotation_s, 7 if self.is_light else 12))
            if aircraft.height_ft > 50 and not self.is_light:
                aircraft.fdm["gear/gear-cmd-norm"] = 0
            if self.fault == "engine_failure" and aircraft.height_ft > 100 + 300 * self.severity:
                aircraft.fdm["propulsion/active_engine"] = 1
                aircraft.fdm["propulsion/cutoff_cmd"] = 1
            if aircraft.height_ft > (400 if self.is_light else 1100):
                break
        return None

    def fly_level_segment(self):
        aircraft, speed_kt = self.aircraft, self.model.approach_speed_kt * 1.3
        intercept_ft = self.aim_ft - LEVEL_HEIGHT_FT / GLIDE_SLOPE
        self.selected_speed_kt = speed_kt
        flaps = 0 if self.is_light else 0.4
        aircraft.reposition(
            intercept_ft - 190 * speed_kt * 1.688, LEVEL_HEIGHT_FT, speed_kt, flaps=flaps, gear=0
        )
        for t_s in self.iter_samples(400):
            target_ft = LEVEL_HEIGHT_FT
            if self.fault == "altitude_bust" and 25 < t_s < 75:
                target_ft -= 420 + 150 * self.severity
            aircraft.hold_speed(speed_kt)
            if self.fault == "high_pitch" and 20 < t_s < 31:
                aircraft.set_throttle(1)
                aircraft.hold_pitch(27 + 3 * self.severity)
            else:
                max_rate_fpm = 700 if self.is_light else 1500
                aircraft.hold_climb_rate(
                    np.clip(8 * (target_ft - aircraft.height_ft), -max_rate_fpm, max_rate_fpm)
                )
            if self.fault == "steep_bank" and 20 < t_s < 38:
                aircraft.hold_bank((42 + 6 * self.severity) * (1 if t_s < 28 else -1))
            else:
                aircraft.hold_offset()
            if aircraft.along_ft > intercept_ft:
                return

    def fly_approach(self):
        """Return whether it ends in a go-around."""
        aircraft, fault = self.aircraft, self.fault
        self.selected_speed_kt = self.model.approach_speed_kt
        go_around_ft = {"timely_go_around": 400, "late_go_around": 150}.get(fault, -math.inf)
        for _ in self.iter_samples(700):
            height_ft = aircraft.height_ft
            if aircraft.is_on_ground or height_ft < go_around_ft:
                break
            late_ft = 420 - 100 * self.severity
            if height_ft < (late_ft + 60 if fault == "late_gear" else 2100):
                aircraft.fdm["gear/gear-cmd-norm"] = 1
            landing_flaps = 0.66 if self.is_light else 1
            is_late = fault == "late_flaps" and height_ft > late_ft
            aircraft.fdm["fcs/flap-cmd-norm"] = 0.7 if is_late else landing_flaps
            is_off_track = fault == "off_localizer" and height_ft > 420
            offset_dots = 1.4 + 0.4 * self.severity if is_off_track else 0
            to_localizer_ft = self.aim_ft - aircraft.along_ft + 9000
            aircraft.hold_offset(math.tan(math.radians(1.1 * offset_dots)) * to_localizer_ft)
            aircraft.hold_climb_rate(self._compute_climb_rate_fpm())
            if height_ft < min(15, self.model.flare_height_ft * 0.6) and not self._is_floating():
                aircraft.set_throttle(0)
            else:
                aircraft.hold_speed(self.selected_speed_kt + self._compute_speed_error_kt())
        return not aircraft.is_on_ground

    def _compute_speed_error_kt(self):
        if self.fault == "slow" and self.aircraft.height_ft > 350:
            return -14 - 2 * self.severity
        is_fast = (
            self.fault in ("fast", "timely_go_around", "late_go_around") and self.aircraft.height_ft > 350
        )
        return 25 + 6 * self.severity if is_fast else 0

    def _is_floating(self):
        runway = self.aircraft.runway
        length_ft = runway.length_ft - runway.displaced_threshold_ft
        float_to_ft = (0.5 * length_ft + 200 if self.is_light else 3200) + 300 * self.severity
        return self.fault == "long_landing" and self.aircraft.along_ft < float_to_ft

    def _compute_climb_rate_fpm(self):
        aircraft, fault = self.aircraft, self.fault
        height_ft = aircraft.height_ft
        nominal_fpm = -aircraft.ground_speed_fps * GLIDE_SLOPE * 60
        if self._is_floating() and height_ft < 45:
            return max(nominal_fpm, 15 * (18 - height_ft))
        if fault == "hard_landing" and height_ft < 80:
            return -(1000 if self.is_light else 1050) - 150 * self.severity
        if height_ft < self.model.flare_height_ft:
            return min(-150, nominal_fpm * height_ft / self.model.flare_height_ft)
        path_ft = (self.aim_ft - aircraft.along_ft) * GLIDE_SLOPE
        if fault == "dive" and height_ft > 380:
            if height_ft < 700:
                return -1250 - 250 * self.severity
            path_ft += 220 if self.is_light else 130
        if fault == "off_glideslope" and height_ft > 400:
            path_ft *= 1 + (1.4 + 0.4 * self.severity) * 0.35 / 3
        return nominal_fpm + np.clip(8 * (path_ft - height_ft), -250, 400)

    def fly_go_around(self):
        aircraft = self.aircraft
        aircraft.set_throttle(1)
        aircraft.fdm["fcs/flap-cmd-norm"] = 0.33 if self.is_light else 0.6
        for _ in self.iter_samples(70 if self.is_light else 35):
            aircraft.hold_offset()
            aircraft.hold_climb_rate(350 if self.is_light else 1800)

    def brake_to_taxi_speed(self):
        aircraft = self.aircraft
        aircraft.set_throttle(0)
        for t_s in self.iter_samples(80):
            aircraft.hold_offset()
            aircraft.hold_pitch(0)
            aircraft.set_brakes(min(0.6, t_s / 5))
