"""Compare the findings on a JSBSim lesson with its known fault."""

from app.debrief.findings.flight_path import iter_flight_findings
from app.flight.analysis import analyse_flight
from app.scenarios.findings import load_finding_types
from tests.support.synthetic.jsbsim_flights import FAULTS

MAX_END_ERROR_S = 10


def find_discrepancies(lesson, fault, rate_hz, seed):
    """Return what the analysis got wrong: a missed fault, a fault on a clean flight, or a wrong approach."""
    analysis = analyse_flight(lesson.record(rate_hz, seed))
    findings = list(iter_flight_findings({"log": analysis}))
    approaches = [(approach.outcome, approach.t_s) for approach in analysis.list_all_approaches()]
    discrepancies = []
    if [(outcome, abs(t_s - lesson.end_s) < MAX_END_ERROR_S) for outcome, t_s in approaches] != [
        (lesson.outcome, True)
    ]:
        discrepancies.append(f"approaches {approaches}, expected {lesson.outcome} at {lesson.end_s}")
    if fault is None:
        types = load_finding_types()
        return discrepancies + [entry.sentence for entry in findings if types[entry.type_id].bearing != "for"]
    type_id, phrase = FAULTS[fault]
    if not any(entry.type_id == type_id and phrase in entry.sentence for entry in findings):
        discrepancies.append(f"missed; found {[entry.sentence for entry in findings]}")
    return discrepancies
