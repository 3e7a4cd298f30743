"""The entry point of the package: flight parameters in; phases, approaches and exceedances out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from app.core.signal import FloatArray, Signal
from app.core.span import Span
from app.flight.approach_ends import GroundReference, measure_ground_reference
from app.flight.approaches import measure_approach
from app.flight.exceedances import find_exceedances
from app.flight.ground import GroundRun, find_ground_runs
from app.flight.legs import compute_runway_height, split_height_signals, split_legs
from app.flight.limits import AircraftClass, apply_overrides, load_aircraft_classes
from app.flight.phases import find_phases
from app.flight.result import (
    Approach,
    EngineFailure,
    Exceedance,
    FlightAnalysis,
    FlightMoment,
    FlightPhase,
    Takeoff,
)
from app.flight.runways import match_runway
from app.flight.segments import RATE_HZ, FlightSegment, split_segments
from app.flight.systems import find_engine_failures, iter_flap_movements, iter_gear_movements
from app.flight.takeoffs import find_rejected_takeoffs, find_takeoff
from app.scenarios.limits import LimitOverrides

MIN_TRANSPORT_SPEED_KT = 100
MAX_BRIEFING_AGE_S = 1800.0
PISTON_RPM_RANGE = (1900, 6500)  # of the highest value recorded


@dataclass(frozen=True)
class MeasuredFlight:
    """`runway_heights` are disjoint parts of the height above the runway, which is 0 on the ground."""

    analysis: FlightAnalysis
    runway_heights: tuple[Signal, ...]


@dataclass
class _Results:
    """The results of the segments analysed so far."""

    takeoffs: list[Takeoff] = field(default_factory=list)
    rejected_takeoffs: list[Takeoff] = field(default_factory=list)
    approaches: list[Approach] = field(default_factory=list)
    airborne: list[Span] = field(default_factory=list)
    phases: list[FlightPhase] = field(default_factory=list)
    exceedances: list[Exceedance] = field(default_factory=list)
    engine_failures: list[EngineFailure] = field(default_factory=list)
    configuration_changes: list[FlightMoment] = field(default_factory=list)
    runway_heights: list[Signal] = field(default_factory=list)


def analyse_flight(signals: Iterable[Signal], limits: LimitOverrides | None = None) -> FlightAnalysis:
    """`signals` share one clock, with at most one of each kind."""
    return measure_flight(signals, limits).analysis


def measure_flight(
    signals: Iterable[Signal],
    limits: LimitOverrides | None = None,
    *,
    field_elevation_ft: float | None = None,
    is_live: bool = False,
    briefed_speeds: Sequence[tuple[float, float]] = (),
) -> MeasuredFlight:
    """`field_elevation_ft` is used only without any ground contact. With `is_live`, more data will follow.

    `briefed_speeds` are the (t_s, speed_kt) of the approach speeds that the crew briefed, in time order.
    """
    flight = split_segments(signals)
    for segment in flight.segments if briefed_speeds else ():
        segment.columns["briefed_speed"] = _sample_briefed_speeds(briefed_speeds, segment.t_s)
    limits = limits or LimitOverrides.model_validate({})
    aircraft_class = limits.aircraft_class or _infer_aircraft_class(flight.segments)
    aircraft = apply_overrides(load_aircraft_classes()[aircraft_class], limits)
    runs_by_segment = {segment: find_ground_runs(segment, aircraft) for segment in flight.segments}
    references = [
        reference
        for segment, runs in runs_by_segment.items()
        for reference in _list_references(segment, runs)
    ]
    if not references and field_elevation_ft is not None:
        no_match = match_runway(np.nan, np.nan, np.nan, 0)
        references = [GroundReference(0.0, np.nan, np.nan, field_elevation_ft, no_match)]
    results = _Results()
    for segment, runs in runs_by_segment.items():
        _analyse_segment(segment, runs, references, aircraft, results)
    incomplete = [approach for approach in results.approaches if approach.outcome == "incomplete"]
    if is_live and incomplete and incomplete[-1].start_s >= flight.segments[-1].t_s[0]:
        incomplete[-1] = replace(incomplete[-1], outcome="pending")
    analysis = FlightAnalysis(
        aircraft_class=aircraft.name,
        takeoffs=tuple(results.takeoffs),
        rejected_takeoffs=tuple(results.rejected_takeoffs),
        approaches=tuple(approach for approach in results.approaches if approach.outcome != "incomplete"),
        airborne=tuple(results.airborne),
        freezes=tuple(flight.freezes),
        repositions_s=tuple(flight.repositions_s),
        incomplete_approaches=tuple(incomplete),
        phases=tuple(results.phases),
        exceedances=tuple(results.exceedances),
        engine_failures=tuple(sorted(results.engine_failures, key=lambda failure: failure.t_s)),
        configuration_changes=tuple(sorted(results.configuration_changes, key=lambda moment: moment.t_s)),
    )
    return MeasuredFlight(analysis, tuple(results.runway_heights))


def _sample_briefed_speeds(briefed_speeds: Sequence[tuple[float, float]], t_s: FloatArray) -> FloatArray:
    """The last briefed speed at each of `t_s`; NaN if it is older than `MAX_BRIEFING_AGE_S`."""
    times_s, speeds_kt = np.array([(-np.inf, np.nan), *briefed_speeds]).T
    indices = np.searchsorted(times_s, t_s) - 1
    return np.where(t_s - times_s[indices] <= MAX_BRIEFING_AGE_S, speeds_kt[indices], np.nan)


def _analyse_segment(
    segment: FlightSegment,
    runs: Sequence[GroundRun],
    references: Sequence[GroundReference],
    aircraft: AircraftClass,
    results: _Results,
) -> None:
    takeoffs = [takeoff for run in runs if (takeoff := find_takeoff(segment, run))]
    rejected = [takeoff for run in runs for takeoff in find_rejected_takeoffs(segment, run, aircraft)]
    legs = list(split_legs(segment, runs, references, aircraft))
    approaches = [
        measure_approach(segment, leg.end, leg.start, aircraft) if leg.end else None for leg in legs
    ]
    height_ft = compute_runway_height(segment, legs)
    is_under_way = np.zeros(len(segment), bool)
    for leg in legs:
        is_under_way[leg.start : leg.stop] = True
    results.airborne += segment.list_spans(is_under_way)
    for takeoff in (*takeoffs, *rejected):
        is_under_way[slice(*np.searchsorted(segment.t_s, (takeoff.roll_start_s, takeoff.t_s)))] = True
    results.takeoffs += takeoffs
    results.rejected_takeoffs += rejected
    results.approaches += filter(None, approaches)
    results.phases += find_phases(segment, runs, list(zip(legs, approaches, strict=True)), takeoffs, rejected)
    results.exceedances += find_exceedances(segment, legs, height_ft, aircraft)
    results.engine_failures += find_engine_failures(segment, is_under_way)
    results.configuration_changes += [*iter_gear_movements(segment), *iter_flap_movements(segment)]
    results.runway_heights += split_height_signals(segment, legs, height_ft)


def _infer_aircraft_class(segments: Sequence[FlightSegment]) -> str:
    """By the engine type, else by the lowest speeds in a climb or descent. In doubt `light`."""
    highest_rpm = max((np.fmax.reduce(segment["rpm_1"], initial=0) for segment in segments), default=0)
    has_turbine = any((segment["n1_1"] > 0).any() for segment in segments)
    if PISTON_RPM_RANGE[0] < highest_rpm < PISTON_RPM_RANGE[1] and not has_turbine:
        return "light"
    step = 10 * RATE_HZ
    speeds_kt: list[np.ndarray] = [np.empty(0)]
    for segment in segments:
        speed_kt = segment.airspeed_kt[step // 2 : -step // 2]
        climb_ft = np.abs(segment.altitude_ft[step:] - segment.altitude_ft[:-step])
        speeds_kt.append(speed_kt[(climb_ft > 70) & (speed_kt > 40)])
    airborne_speeds_kt = np.concatenate(speeds_kt)
    # A long flight spends little of its time at approach speed, so this is a duration and not a percentile.
    is_transport = (
        len(airborne_speeds_kt) > step
        and np.count_nonzero(airborne_speeds_kt < MIN_TRANSPORT_SPEED_KT) < step
    )
    return "transport" if is_transport else "light"


def _list_references(segment: FlightSegment, runs: Sequence[GroundRun]) -> Iterator[GroundReference]:
    roll = 6 * RATE_HZ
    for run in runs:
        if run.start > 0:
            yield measure_ground_reference(
                segment, run.start, slice(run.start, min(run.stop, run.start + roll))
            )
        if run.stop < len(segment):
            yield measure_ground_reference(
                segment, run.stop, slice(max(run.start, run.stop - roll), run.stop)
            )
