"""Lists the moments of a flight that a scenario's triggers can name."""

from collections.abc import Iterator
from itertools import pairwise

from app.flight.result import Approach, FlightAnalysis, FlightMoment


def iter_moments(analysis: FlightAnalysis) -> Iterator[FlightMoment]:
    """The moments are not sorted. A `gate` is at each of the aircraft's gates."""
    yield from analysis.configuration_changes
    yield from (FlightMoment("engine_failure", failure.t_s) for failure in analysis.engine_failures)
    for takeoff in analysis.takeoffs:
        yield FlightMoment("takeoff_roll", takeoff.roll_start_s)
        yield FlightMoment("liftoff", takeoff.t_s)
    for takeoff in analysis.rejected_takeoffs:
        yield FlightMoment("takeoff_roll", takeoff.roll_start_s)
        yield FlightMoment("rejected_takeoff", takeoff.t_s)
    for phase in analysis.phases:
        match phase.name:
            case "ground" | "climb" | "cruise" | "descent" | "approach" as name:
                yield FlightMoment(name, phase.span.start_s)
    for approach in analysis.list_all_approaches():
        yield from (FlightMoment("gate", gate.t_s) for gate in approach.gates)
        if approach.unstable_from_s is not None:
            yield FlightMoment("unstable", approach.unstable_from_s)
        match approach.outcome:
            case "go_around":
                yield FlightMoment("go_around", approach.t_s)
            case "landing" | "touch_and_go" as outcome:
                yield FlightMoment(outcome, approach.t_s)
                yield FlightMoment("touchdown", approach.t_s)


def find_height_crossing_s(approach: Approach, height_ft: float) -> float | None:
    """Return when `approach` last descended through `height_ft` above the runway, or None."""
    samples = [
        (t_s, sample_ft)
        for t_s, sample_ft in zip(approach.profile.t_s, approach.profile.height_ft, strict=True)
        if sample_ft is not None
    ]
    for (after_s, below_ft), (before_s, above_ft) in pairwise(reversed(samples)):
        if above_ft > height_ft >= below_ft:
            fraction = (height_ft - below_ft) / (above_ft - below_ft)
            return after_s - fraction * min(1.0, after_s - before_s)  # a longer interval holds a freeze
    return None
