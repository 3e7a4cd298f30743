"""The built-in procedures, and the agenda that they give, on scripts that the synthetic aircraft flies."""

from dataclasses import replace

import pytest

from app.clock.placement import Placement
from app.core.span import Span
from app.debrief.assemble import PlacedRecording, PlacedSpeech, assemble_flight
from app.debrief.flight import FlightCrewMember, Ruling
from app.debrief.judge import judge_flight
from app.report.findings import UNCONFIRMED_FINDING_NOTE, build_findings
from app.report.trainee import build_report_sections
from app.scenarios.library import load_builtin_texts, load_framework, load_scenario
from app.scenarios.parse import parse_scenario
from app.scenarios.problems import InvalidDocumentError
from tests.support.synthetic.lessons.scripts import APPROACH, AUDIO_OFFSET_S, CRUISE, TAKEOFF, fly_script

CREW = (FlightCrewMember("a", "A", "left", "monitoring"), FlightCrewMember("b", "B", "right", "flying"))
FULL_APPROACH = APPROACH.replace(
    "@height<1000", "FO: Landing checklist.\nCPT: Landing checklist complete.\n@height<1000"
)
UNSTABLE_APPROACH = FULL_APPROACH.replace("speed=137", "speed=137 speed_error=30").replace(
    "@height<1000", "FO: I am not happy with this.\nCPT: It's fine, keep going.\n@height<1000"
)
WRONG_SQUAWK = "INS: Lynx 452, squawk 4531.\nCPT: Squawk 4513, Lynx 452.\n"


def build_flight(script, *, crew=CREW, has_data=True):
    flown = fly_script(script)
    coverage = [Span(0.0, flown.utterances[-1].end_s + 90)]
    flight = assemble_flight(
        [PlacedRecording("data", flown.recording, Placement(0.0))] if has_data else [],
        [PlacedSpeech(Placement(AUDIO_OFFSET_S), flown.utterances, coverage)],
    )
    return replace(flight, crew=crew)


def judge(flight, scenario="airbus"):
    scenario = load_scenario(scenario) if isinstance(scenario, str) else scenario
    return judge_flight(flight, scenario, load_framework(None))


def list_faulty_call_ids(debrief):
    return [call.id for call in debrief.calls if call.outcome != "made"]


def find_evidence(debrief, type_id):
    (item,) = [item for item in debrief.evidence if f":{type_id}@" in item.key]
    return item


@pytest.mark.parametrize("scenario", ["airbus", "boeing", "light"])
@pytest.mark.parametrize("script", [TAKEOFF, FULL_APPROACH], ids=["takeoff", "approach"])
def test_a_correct_flight_has_credit_and_no_fault(script, scenario):
    debrief = judge(build_flight(script), scenario)
    assert debrief.calls
    assert list_faulty_call_ids(debrief) == []


@pytest.mark.parametrize(
    ("script", "omitted_text", "expected_ids"),
    [
        (TAKEOFF, "CPT: One hundred knots.", ["hundred_knots"]),
        (TAKEOFF, "CPT: Rotate.", ["rotate"]),
        (TAKEOFF, "CPT: Positive climb.", ["positive_climb"]),
        (TAKEOFF, "CPT: V1.", []),
        (FULL_APPROACH, "CPT: Hundred above.", ["hundred_above"]),
        (FULL_APPROACH, "FO: Continue.", ["decision"]),
        (FULL_APPROACH, "CPT: Five hundred.", []),
        (FULL_APPROACH.replace("CPT: Minimum.", ""), "CPT: Hundred above.", []),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_only_a_call_that_is_known_to_be_due_is_missed(script, omitted_text, expected_ids):
    assert list_faulty_call_ids(judge(build_flight(script.replace(omitted_text, "")))) == expected_ids


def test_positive_climb_is_not_due_in_a_windshear_escape():
    script = TAKEOFF.replace("Positive climb.", "Windshear.")
    assert list_faulty_call_ids(judge(build_flight(script))) == []


def test_a_single_pilot_is_credited_and_owes_no_call():
    debrief = judge(build_flight(TAKEOFF.replace("CPT: Positive climb.", ""), crew=CREW[1:]))
    assert {call.id: call.outcome for call in debrief.calls} == dict.fromkeys(
        ("hundred_knots", "v1", "rotate"), "made"
    )


def test_calls_are_credited_and_never_missed_without_flight_data():
    debrief = judge(build_flight(FULL_APPROACH.replace("CPT: Five hundred.", ""), has_data=False))
    assert {"thousand", "minimum", "hundred_above", "spoilers"} <= {call.id for call in debrief.calls}
    assert list_faulty_call_ids(debrief) == []


def test_a_fault_that_the_scenario_reports_is_not_repeated_as_a_finding():
    scenario = parse_scenario(
        "name: own\ntitle: Own\ncalls:\n"
        "  - {id: list, title: Checklist, trigger: {flight: gate, height_ft: 1000}, early_s: 60,"
        " say: Landing checklist}"
    )
    flight = build_flight(APPROACH)
    for selected_scenario, expected_kind in (("none", "procedure"), (scenario, "call")):
        evidence = judge(flight, selected_scenario).evidence
        assert [item.kind for item in evidence if item.bearing == "against"] == [expected_kind]


def test_one_silence_on_an_unstable_approach_counts_once():
    evidence = judge(build_flight(FULL_APPROACH.replace("speed=137", "speed=137 speed_error=30"))).evidence
    titles = [item.title for item in evidence if item.bearing == "against"]
    assert ("Unstable approach" in titles, "Deviation not called" in titles) == (True, False)


def test_linked_findings_are_one_moment():
    debrief = judge(build_flight(UNSTABLE_APPROACH))
    story, *other_items = debrief.agenda
    type_ids = ("concern_raised", "concern_dismissed", "false_stable_call", "continued_unstable_call")
    steps = [find_evidence(debrief, type_id) for type_id in type_ids]
    assert [key for key in story.steps if key in {step.key for step in steps}] == [step.key for step in steps]
    assert story.replay.start_s <= steps[0].replay.start_s < steps[-1].replay.end_s <= story.replay.end_s
    assert not [item for item in other_items if item.bearing == "against"]


def test_a_story_stays_pinned_or_dropped_when_its_main_finding_is_rejected():
    flight = build_flight(UNSTABLE_APPROACH)
    story, *_, last_item = judge(flight).agenda
    flight = replace(flight, rulings=(Ruling(story.key, "reject"),))
    pinned_story = judge(replace(flight, agenda_order=(story.key, last_item.key))).agenda[0]
    assert pinned_story.steps == tuple(key for key in story.steps if key != story.key)
    flight = replace(flight, agenda_dropped=(story.key,))
    assert not {item.key for item in judge(flight).agenda} & set(story.steps)
    added_item = judge(replace(flight, agenda_order=story.steps[:1])).agenda[0]
    assert (added_item.key, added_item.steps) == (story.steps[0], ())


@pytest.mark.parametrize(
    ("exchange", "expected_step_counts"),
    [
        ("INS: Lynx 452, turn left heading 180.\nCPT: Roger, Lynx 452.", [2]),
        (f"{WRONG_SQUAWK}INS: Lynx 452, turn left heading 180.\nCPT: Left heading 180, Lynx 452.", [0, 0]),
    ],
    ids=["same_clearance", "other_clearance"],
)
def test_a_heading_not_flown_is_linked_only_to_its_own_readback(exchange, expected_step_counts):
    agenda = judge(build_flight(f"{CRUISE}\n{exchange}\n+75")).agenda
    assert [len(item.steps) for item in agenda if item.bearing == "against"] == expected_step_counts


def test_a_competency_in_focus_leads_the_agenda():
    flight = build_flight(f"{CRUISE}\n{WRONG_SQUAWK}FO: Hurry up, I want to be on the ground.\n+20")
    scenario = parse_scenario(load_builtin_texts()["airbus"] + "focus: WLM\n")
    assert judge(flight).agenda[0].title == "Wrong readback"
    assert judge(flight, scenario).agenda[0].title == "Time pressure put on the crew"
    with pytest.raises(InvalidDocumentError, match="no competency 'CRM'"):
        parse_scenario("name: own\ntitle: Own\nfocus: CRM", framework=load_framework(None))


def test_an_interpretation_is_labelled_until_it_is_confirmed():
    flight = build_flight(UNSTABLE_APPROACH)
    key = find_evidence(judge(flight), "concern_dismissed").key
    for rulings, expected_label in (
        ((), "To work on, unconfirmed"),
        ((Ruling(key, "accept"),), "To work on"),
        ((Ruling(key, "accept", found_verdict="doubt"),), "To work on, unconfirmed"),
    ):
        findings = build_findings(flight, judge(replace(flight, rulings=rulings)), "a")
        assert [item.label for item in findings.items if item.key == key] == [expected_label]
    assert UNCONFIRMED_FINDING_NOTE in findings.notes


def test_a_report_lists_no_routine_success_and_a_contradicted_call_is_not_one():
    flight = build_flight(UNSTABLE_APPROACH)
    findings = build_findings(flight, judge(flight), "a")
    routine_keys = {item.key for item in findings.items if item.is_routine}
    assert {"call:hundred_above", "call:spoilers"} <= {key.partition("@")[0] for key in routine_keys}
    assert routine_keys.isdisjoint(point.key for point in build_report_sections(findings)[0].points)
    (stable_call,) = [item for item in findings.items if item.key.startswith("call:thousand@")]
    assert (stable_call.is_routine, stable_call.tone) == (False, "neutral")
