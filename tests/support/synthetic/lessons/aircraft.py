"""A point-mass aircraft in still air that follows a lesson's settings, relative to one runway."""

import math
from dataclasses import dataclass, replace

from app.flight.runways import FEET_PER_DEGREE, _load_table

STEP_S = 0.25
FEET_PER_S_PER_KT = 1.68781
FEET_PER_NM = 6076.12
GRAVITY_FT_PER_S2 = 32.17
GLIDEPATH_DEG = 3.0
GLIDESLOPE_DEG_PER_DOT = 0.35
GLIDESLOPE_ANTENNA_FT = 1000  # past the threshold
LOCALIZER_ANTENNA_FT = 11_000
INTERCEPT_TIME_S = 15
GEAR_TRANSIT_S = 8
ROTATION_S = 2.5


@dataclass(frozen=True)
class Performance:
    engine_count: int
    acceleration_kt_per_s: float
    braking_kt_per_s: float
    climb_fpm: float
    descent_fpm: float
    approach_speed_kt: float
    max_flaps: float
    flaps_per_s: float
    flare_height_ft: float


PERFORMANCE = {
    "airbus": Performance(2, 3.8, 4.0, 2400, 1500, 137, 4, 0.25, 30),  # flaps are lever positions
    "boeing": Performance(2, 3.8, 4.0, 2400, 1500, 145, 40, 2.0, 30),  # flaps are degrees
    "light": Performance(1, 3.0, 3.0, 700, 600, 68, 30, 3.0, 20),
}


@dataclass(frozen=True)
class Controls:
    """The settings of a script. A name with no value sets 1.

    `Aircraft.apply_settings` also takes `go_around`, and `reposition`, which moves the aircraft to `distance`
    NM before the threshold and `offset` NM right of the centreline, at the current selections.
    """

    altitude: float = 0  # selected, in ft above sea level
    heading: float = 0  # selected, magnetic
    speed: float = 0  # selected
    flaps: float = 0
    gear: float = 1
    takeoff: float = 0  # take-off thrust on the ground; 0 brakes to a stop
    rotate: float = 0
    approach: float = 0  # arms the localizer and the glideslope
    failed_engine: float = 0
    vertical_speed: float | None = None  # overrides the vertical mode until the next `altitude` or `approach`
    max_bank: float = 22
    # Differences between what is flown and what is selected.
    altitude_error: float = 0
    heading_error: float = 0
    speed_error: float = 0
    glideslope_dots: float = 0
    localizer_dots: float = 0


def clamp_magnitude(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def wrap_angle(angle_deg: float) -> float:
    return (angle_deg + 180) % 360 - 180


class Aircraft:
    """Starts at rest on `runway`. `rows` has a row of Crosscheck's flight format for each time step."""

    def __init__(self, aircraft_type: str, runway: str, course_deg: float) -> None:
        airport, name = runway.split()
        table = _load_table()
        (index,) = ((table["airport"] == airport) & (table["name"] == name)).nonzero()[0]
        self.runway = {column: values[index] for column, values in table.items()}
        self.performance = PERFORMANCE[aircraft_type]
        self.course_deg = self.heading_deg = course_deg
        self.controls = Controls(altitude=self.runway["elevation"], heading=course_deg)
        self.along_ft = self.offset_ft = self.height_ft = 0.0  # from the landing threshold
        self.speed_kt = self.acceleration_kt_per_s = self.vertical_speed_fpm = 0.0
        self.bank_deg = self.pitch_deg = self.flaps = self.rotation_s = 0.0
        self.gear = 1.0
        self.n1_percent = [20.0] * self.performance.engine_count
        self.is_on_localizer = self.is_on_glideslope = False
        self.rows: list[dict[str, float]] = []

    @property
    def t_s(self) -> float:
        return len(self.rows) * STEP_S

    @property
    def altitude_ft(self) -> float:
        return self.height_ft + self.runway["elevation"]

    @property
    def ground_speed_ft_per_s(self) -> float:
        return self.speed_kt * (1 + 1.5e-5 * self.altitude_ft) * FEET_PER_S_PER_KT

    @property
    def localizer_dots(self) -> float:
        return math.degrees(math.atan2(self.offset_ft, LOCALIZER_ANTENNA_FT - self.along_ft))

    @property
    def glideslope_dots(self) -> float:
        elevation_deg = math.degrees(math.atan2(self.height_ft, GLIDESLOPE_ANTENNA_FT - self.along_ft))
        return (elevation_deg - GLIDEPATH_DEG) / GLIDESLOPE_DEG_PER_DOT

    def measure_state(self) -> dict[str, float]:
        """Return the variables that a step's condition can name."""
        return {
            "speed": self.speed_kt,
            "height": self.height_ft,
            "altitude": self.altitude_ft,
            "vertical_speed": self.vertical_speed_fpm,
            "bank": abs(self.bank_deg),
            "distance": math.hypot(self.along_ft, self.offset_ft) / FEET_PER_NM,
            "heading_to_go": abs(wrap_angle(self.controls.heading - self.heading_deg)),
            "altitude_to_go": abs(self.controls.altitude - self.altitude_ft),
            "on_localizer": self.is_on_localizer,
            "on_glideslope": self.is_on_glideslope,
        }

    def apply_settings(self, settings: dict[str, float]) -> None:
        settings = dict(settings)
        distance_nm, offset_nm = settings.pop("distance", 0), settings.pop("offset", 0)
        is_reposition, is_go_around = settings.pop("reposition", 0), settings.pop("go_around", 0)
        if is_reposition or is_go_around:
            self.is_on_localizer = self.is_on_glideslope = False
            kept_names = ("altitude", "speed", "flaps", "gear", "failed_engine")
            kept = {name: getattr(self.controls, name) for name in kept_names}
            self.controls = Controls(heading=self.course_deg, **kept)
        if is_go_around or settings.keys() & {"altitude", "approach"}:
            self.controls = replace(self.controls, vertical_speed=None)
        self.controls = controls = replace(self.controls, **settings)
        if is_reposition:
            self.along_ft, self.offset_ft = -distance_nm * FEET_PER_NM, offset_nm * FEET_PER_NM
            self.height_ft = max(0.0, controls.altitude - self.runway["elevation"]) if distance_nm else 0.0
            self.speed_kt = controls.speed if distance_nm else 0.0
            self.heading_deg = controls.heading
            self.vertical_speed_fpm = self.bank_deg = self.acceleration_kt_per_s = self.rotation_s = 0.0
        if is_reposition or not self.rows:
            self.flaps, self.gear = controls.flaps, controls.gear
            self._update_attitude_and_thrust(response=1)

    def advance_step(self) -> None:
        controls = self.controls
        if self.height_ft > 0 or self.rotation_s >= ROTATION_S:
            self._update_bank()
            self._update_height()
            excess_kt = self.speed_kt - controls.speed - controls.speed_error
            acceleration = -0.8 if self._is_flaring() else clamp_magnitude(-excess_kt / 4, 1.5)
        else:
            self.rotation_s += STEP_S * controls.rotate
            acceleration = self._compute_ground_acceleration()
        self.acceleration_kt_per_s += (acceleration - self.acceleration_kt_per_s) * 0.2
        self.speed_kt = max(0.0, self.speed_kt + self.acceleration_kt_per_s * STEP_S)
        track_rad = math.radians(self.heading_deg - self.course_deg)
        self.along_ft += self.ground_speed_ft_per_s * math.cos(track_rad) * STEP_S
        self.offset_ft += self.ground_speed_ft_per_s * math.sin(track_rad) * STEP_S
        self.flaps += clamp_magnitude(controls.flaps - self.flaps, self.performance.flaps_per_s * STEP_S)
        self.gear += clamp_magnitude(controls.gear - self.gear, STEP_S / GEAR_TRANSIT_S)
        self._update_attitude_and_thrust(response=0.12)
        self.rows.append(self._build_row())

    def _compute_ground_acceleration(self) -> float:
        if not self.controls.takeoff:
            return -self.performance.braking_kt_per_s if self.speed_kt > 0 else 0.0
        share = 0.4 if self.controls.failed_engine or self.controls.rotate else 1
        return self.performance.acceleration_kt_per_s * share * min(1, max(self.n1_percent) / 85) ** 2

    def _is_flaring(self) -> bool:
        return self.is_on_glideslope and self.height_ft < self.performance.flare_height_ft

    def _update_bank(self) -> None:
        controls, speed_ft_per_s = self.controls, self.ground_speed_ft_per_s
        target_offset_ft = math.radians(controls.localizer_dots) * (LOCALIZER_ANTENNA_FT - self.along_ft)
        intercept_deg = math.degrees((target_offset_ft - self.offset_ft) / speed_ft_per_s / INTERCEPT_TIME_S)
        self.is_on_localizer |= bool(controls.approach) and abs(intercept_deg) < 30
        target_deg = (
            self.course_deg + clamp_magnitude(intercept_deg, 30)
            if self.is_on_localizer
            else controls.heading + controls.heading_error
        )
        bank_deg = clamp_magnitude(
            wrap_angle(target_deg - self.heading_deg) * self.speed_kt / 85, controls.max_bank
        )
        self.bank_deg += clamp_magnitude(bank_deg - self.bank_deg, 5) * STEP_S
        turn_rad_per_s = GRAVITY_FT_PER_S2 * math.tan(math.radians(self.bank_deg)) / speed_ft_per_s
        self.heading_deg += math.degrees(turn_rad_per_s) * STEP_S

    def _compute_target_vertical_speed(self) -> float:
        controls, performance = self.controls, self.performance
        if self._is_flaring():
            return -max(
                160, self.height_ft * performance.approach_speed_kt * 4.5 / performance.flare_height_ft
            )
        if controls.vertical_speed is not None:
            return controls.vertical_speed
        if self.is_on_glideslope:
            slope = math.tan(math.radians(GLIDEPATH_DEG + controls.glideslope_dots * GLIDESLOPE_DEG_PER_DOT))
            excess_ft = self.height_ft - (GLIDESLOPE_ANTENNA_FT - self.along_ft) * slope
            return min(0, -self.ground_speed_ft_per_s * slope * 60 - clamp_magnitude(excess_ft * 8, 700))
        remaining_ft = controls.altitude + controls.altitude_error - self.altitude_ft
        climb_fpm = performance.climb_fpm * (0.42 if controls.failed_engine else 1)
        return max(-performance.descent_fpm, min(climb_fpm, remaining_ft * 9))

    def _update_height(self) -> None:
        self.is_on_glideslope |= self.is_on_localizer and self.glideslope_dots > -0.15
        change_fpm = self._compute_target_vertical_speed() - self.vertical_speed_fpm
        self.vertical_speed_fpm += clamp_magnitude(change_fpm / 1.2, 400) * STEP_S
        self.height_ft = max(0.0, self.height_ft + self.vertical_speed_fpm / 60 * STEP_S)
        if not self.height_ft:
            self.vertical_speed_fpm = self.bank_deg = self.rotation_s = 0.0
            self.heading_deg = self.course_deg
            self.controls = replace(self.controls, takeoff=0, rotate=0)

    def _update_attitude_and_thrust(self, response: float) -> None:
        """Move pitch and N1 towards their steady values by the fraction `response`."""
        controls, performance = self.controls, self.performance
        if self.height_ft:
            path_deg = math.degrees(math.atan2(self.vertical_speed_fpm / 60, self.ground_speed_ft_per_s))
            flaps_share = self.flaps / performance.max_flaps
            attack_deg = 8.5 * (performance.approach_speed_kt / self.speed_kt) ** 2 - 3 * flaps_share
            pitch_deg = path_deg + attack_deg - (4 if performance.engine_count == 1 else 0)
            n1 = 58 + 3 * self.gear + 8 * flaps_share + 4.5 * path_deg + 12 * self.acceleration_kt_per_s
            n1 = 25 if self._is_flaring() else max(28, min(90, n1 + (18 if controls.failed_engine else 0)))
        else:
            pitch_deg = 4.5 * self.rotation_s
            is_reversing = performance.engine_count > 1 and self.speed_kt > 70
            n1 = 88 if controls.takeoff else 65 if is_reversing and self.acceleration_kt_per_s < -3.8 else 22
        self.pitch_deg += (pitch_deg - self.pitch_deg) * response
        self.n1_percent = [
            current + ((12 if engine == controls.failed_engine else n1) - current) * response
            for engine, current in enumerate(self.n1_percent, 1)
        ]

    def _build_row(self) -> dict[str, float]:
        runway, controls, t_s = self.runway, self.controls, self.t_s
        course_rad = math.radians(runway["course"])
        along_ft = self.along_ft + runway["displaced"]
        north_ft = along_ft * math.cos(course_rad) - self.offset_ft * math.sin(course_rad)
        east_ft = along_ft * math.sin(course_rad) + self.offset_ft * math.cos(course_rad)
        turbulence = (math.sin(t_s * 0.83) + math.sin(t_s * 0.31 + 1)) / 2 * min(1, self.height_ft / 100)
        has_ils = controls.approach and self.along_ft < 0
        row = {
            "time_s": t_s,
            "latitude_deg": runway["latitude"] + north_ft / FEET_PER_DEGREE,
            "longitude_deg": runway["longitude"]
            + east_ft / FEET_PER_DEGREE / math.cos(math.radians(runway["latitude"])),
            "altitude_ft": self.altitude_ft,
            "height_ft": self.height_ft,
            "airspeed_kt": self.speed_kt + 1.2 * turbulence,
            "ground_speed_kt": self.ground_speed_ft_per_s / FEET_PER_S_PER_KT,
            "vertical_speed_fpm": self.vertical_speed_fpm + 25 * turbulence,
            "pitch_deg": self.pitch_deg,
            "roll_deg": self.bank_deg + 0.6 * turbulence,
            "heading_deg": self.heading_deg % 360,
            "true_heading_deg": (self.heading_deg - self.course_deg + runway["course"]) % 360,
            "localizer_dots": clamp_magnitude(self.localizer_dots, 2.5) if has_ils else math.nan,
            "glideslope_dots": clamp_magnitude(self.glideslope_dots, 2.5) if has_ils else math.nan,
            "flaps": self.flaps,
            "on_ground": float(not self.height_ft),
        }
        if self.performance.engine_count == 1:
            return row | {"rpm_1": 400 + 24 * self.n1_percent[0]}
        return row | {
            "gear_down": float(self.gear > 0.5),
            "selected_altitude_ft": controls.altitude,
            "selected_heading_deg": controls.heading,
            "selected_speed_kt": controls.speed,
            "n1_1_percent": self.n1_percent[0],
            "n1_2_percent": self.n1_percent[1],
        }
