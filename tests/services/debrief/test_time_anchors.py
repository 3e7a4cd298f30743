"""Each annotation keeps its position in the flight as files change, or is listed as detached."""

import random
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.annotated_flights import AUDIO_OFFSET_S, START, AnnotatedFlight
from tests.support.server import assert_success

STEP_COUNT = 22


@pytest.fixture(scope="module")
def trainees(server):
    return server.create_account("trainee"), server.create_account("trainee")


def assert_entries_at(flight, t_s):
    assert list(flight.get_entry_times().values()) == pytest.approx([t_s] * 4, abs=0.001)


def test_entries_stay_anchored_to_the_log_when_the_sensor_file_is_moved_or_deleted(instructor, flight_paths):
    flight = AnnotatedFlight(instructor, flight_paths, "sensor", "log")
    flight.add_entries(240)
    flight.pair_files("sensor", "log", 45)
    assert_entries_at(flight, 240)
    flight.delete_file("sensor")
    assert_entries_at(flight, 240)
    assert flight.get_json("detached") == []


def test_entries_anchored_to_a_deleted_sensor_file_are_reanchored_to_the_log(instructor, flight_paths):
    flight = AnnotatedFlight(instructor, flight_paths, "sensor")
    instructor.wait_for_jobs(flight.session)
    flight.add_entries(flight.get_debrief_page()["debrief"]["start_s"] + 100)
    flight.upload_file("log")
    expected = flight.get_entry_times()
    flight.delete_file("sensor")
    assert flight.get_entry_times() == pytest.approx(expected, abs=0.001)
    assert len(expected) == 4


@pytest.mark.parametrize("change", ["delete", "move"])
def test_a_tablet_marker_moves_with_alignment_but_not_when_the_date_source_is_deleted(
    instructor, flight_paths, change
):
    flight = AnnotatedFlight(instructor, flight_paths, "sensor", "log")
    utc_s = (START + timedelta(seconds=100)).replace(tzinfo=ZoneInfo("Asia/Singapore")).timestamp()
    flight.send_request("PUT", "markers/tap", {"kind": "role_swap", "utc_s": utc_s, "note": "tap"})
    expected_s = flight.get_entry_times()["tap"]
    assert expected_s == pytest.approx(100, abs=1)
    if change == "delete":
        recordings_by_name = {
            recording["name"]: recording for recording in flight.get_json("alignment")["recordings"]
        }
        start_utc_s = recordings_by_name["log.csv"]["placement"]["origin_s"] + 40
        flight.send_request(
            "PUT", f"alignment/{recordings_by_name['log.csv']['id']}/start", {"start_utc_s": start_utc_s}
        )
        expected_s -= 40
        assert flight.get_entry_times()["tap"] == pytest.approx(expected_s, abs=0.001)
        flight.delete_file("sensor")
    else:
        flight.pair_files("sensor", "log", 45)
    assert flight.get_entry_times()["tap"] == pytest.approx(expected_s, abs=0.001)


def test_detached_entries_are_reattached_to_another_log(server, instructor, flight_paths, trainees):
    flight = AnnotatedFlight(instructor, flight_paths, "log", trainees=trainees[:1])
    colleague = server.create_account("instructor")
    flight.send_request("PUT", f"instructors/{colleague.id}")
    flight.add_entries(240)
    flight.rule_on_runway("accept", note="good call")
    flight.delete_file("log")
    flight.upload_file("export")
    assert flight.get_entry_times() == {}
    assert "detached, and not counted: 4" in flight.get_debrief_page()["debrief"]["notes"][-1]

    items = {item["text"].rpartition(" ")[2]: item for item in flight.get_json("detached")}
    assert {item["cause"]["file_name"] for item in items.values()} == {"log.csv"}
    assert "first note" not in colleague.get(f"{flight.url}/detached").text
    assert colleague.delete(f"{flight.url}/detached/{items['note']['id']}").status_code == 404
    assert trainees[0].get(f"{flight.url}/detached").status_code == 403
    ruling_url = f"{flight.url}/detached/{items['call']['id']}/attach"
    assert instructor.post(ruling_url, json={"key": "threat:lnav"}).status_code == 422

    for item in items.values():
        body = {"key": item["targets"][0]["key"]} if item["targets"] else {"t_s": item["own_s"]}
        flight.send_request("POST", f"detached/{item['id']}/attach", body)
    assert_entries_at(flight, 240)
    evidence = flight.get_runway_evidence()
    assert (evidence["status"], evidence["ruling_note"]) == ("accepted", "good call")
    assert flight.get_json("detached") == []


def test_a_baseline_span_is_reattached_when_its_sensor_file_is_uploaded_again(
    instructor, flight_paths, trainees
):
    flight = AnnotatedFlight(instructor, flight_paths, "sensor", "log", trainees=trainees)
    participant_path = f"crew/{flight.session['crew'][0]['id']}"
    start_utc_s = flight.get_debrief_page()["origin_utc_s"] + 10
    flight.send_request(
        "PUT", f"{participant_path}/quiet", {"start_utc_s": start_utc_s, "end_utc_s": start_utc_s + 120}
    )
    flight.delete_file("sensor")
    assert [item["kind"] for item in flight.get_json("detached")] == ["rest"]
    flight.upload_file("sensor")
    instructor.wait_for_jobs(flight.session)
    assert flight.get_json("detached") == []
    assert flight.get_debrief_page()["bodies"][0]["baseline"]["source"] == "quiet"


class RandomEditor:
    """Applies random changes to a flight. `positions` has each entry's time on its own recording's clock."""

    def __init__(self, flight, seed):
        self.flight, self.rng, self.history = flight, random.Random(seed), []
        self.positions, self.corrections = {}, {}

    def get_origins(self, debrief_page):
        """Return the origin of each placed file on the flight's clock, by role."""
        placements = {
            recording["id"]: recording["placement"]
            for recording in self.flight.get_json("alignment")["recordings"]
        }
        return {
            role: placement["origin_s"] - debrief_page["origin_utc_s"]
            for role in self.flight.files
            if (placement := placements.get(self.flight.get_recording_id(role)))
        }

    def change_files(self):
        flight, rng = self.flight, self.rng
        role = rng.choice(["log", "audio", "sensor"])
        origins = self.get_origins(flight.get_debrief_page())
        other_roles = sorted(origins.keys() - {role})
        actions = ["delete", "pair", "pair", "unpair", "day", *["reassign"] * 3 * (role == "sensor")]
        action = rng.choice(actions) if role in flight.files else "upload"
        self.history.append((action, role))
        if action == "upload":
            flight.upload_file(role, rng.randrange(2))
        elif action == "delete":
            flight.delete_file(role)
        elif action == "reassign":
            member, purpose = rng.choice(flight.session["crew"]), rng.choice(["flight", "rest"])
            body = {"participant_id": member["id"], "consent": True, "purpose": purpose}
            flight.files[role] = flight.send_request("PUT", f"files/{flight.files[role]['id']}/owner", body)
        elif action == "day":
            assert_success(
                flight.instructor.patch(flight.url, json={"day": f"2026-03-{rng.randint(10, 28)}"})
            )
        elif flight.files[role]["purpose"] == "flight" and action == "unpair":
            flight.send_request("DELETE", f"alignment/{flight.get_recording_id(role)}/pairing")
        elif flight.files[role]["purpose"] == "flight" and other_roles:
            flight.pair_files(role, rng.choice(other_roles), rng.uniform(-90, 90))

    def add_edits(self, step):
        """Add entries anchored to the log (or the audio, without a log) and a transcript correction."""
        flight, origins = self.flight, self.get_origins(self.flight.get_debrief_page())
        if role := next((role for role in ("log", "audio") if role in origins), None):
            own_s = self.rng.uniform(0, 60)
            flight.add_entries(origins[role] + own_s, f"step{step}")
            for kind in ("discuss", "role_swap", "observation", "note"):
                self.positions[f"step{step} {kind}"] = (role, own_s)
        if "audio" in flight.files:
            text = f"Correction {chr(ord('a') + step) * 3}"
            self.corrections[text] = 2.5 * step
            flight.correct_text(self.corrections[text], text)

    def assert_invariant(self, previous_positions):
        """Return each attached entry's time on every placed file, which the next call compares with."""
        debrief_page, detached_items = self.flight.get_debrief_page(), self.flight.get_json("detached")
        origins, times = self.get_origins(debrief_page), self.flight.get_entry_times(debrief_page)
        remedies = {
            line: item["cause"]["remedy"] for item in detached_items for line in item["text"].splitlines()
        }
        current_positions = {
            text: {role: t_s - origins[role] for role in origins} for text, t_s in times.items()
        }
        for text, (role, own_s) in self.positions.items():
            context = (text, self.history)
            if role in origins:
                assert current_positions[text][role] == pytest.approx(own_s, abs=0.01), context
            elif text in current_positions:  # it has fallen back to the other shared file
                other_role = "audio" if role == "log" else "log"
                expected_s = previous_positions[text][other_role]
                assert current_positions[text][other_role] == pytest.approx(expected_s, abs=0.01), context
            assert (text in current_positions) != (remedies.get(text) in ("upload", "align")), context
        lines = {line["text"].casefold(): line["start_s"] for line in debrief_page["transcript"]}
        for text, own_s in self.corrections.items():
            if "audio" in origins:
                assert lines[text.casefold()] - origins["audio"] == pytest.approx(own_s, abs=0.01), (
                    self.history
                )
            else:
                assert remedies[text] in ("upload", "align"), self.history
        ruled_evidence = [
            item for item in debrief_page["debrief"]["evidence"] if "good call" in item["ruling_note"]
        ]
        detached_rulings = [
            item for item in detached_items if item["kind"] == "ruling" and item["cause"]["remedy"]
        ]
        assert len(ruled_evidence + detached_rulings) == 1, self.history
        for item in ruled_evidence:
            assert item["t_s"] - origins["log"] == pytest.approx(210, abs=0.01), self.history
            assert item["status"] == ("accepted" if item["outcome"] == "called" else "needs_review")
        return current_positions


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_file_changes_keeps_or_detaches_every_edit(instructor, flight_paths, trainees, seed):
    flight = AnnotatedFlight(instructor, flight_paths, "sensor", "log", trainees=trainees)
    flight.rule_on_runway("accept", note="good call")
    editor, positions = RandomEditor(flight, seed), {}
    for step in range(STEP_COUNT):
        if step % 4 == 0:
            editor.add_edits(step)
            positions = editor.assert_invariant(positions)
        editor.change_files()
        positions = editor.assert_invariant(positions)
    for role in {"log", "audio"} - flight.files.keys():
        flight.upload_file(role)
    flight.pair_files("audio", "log", AUDIO_OFFSET_S)
    editor.assert_invariant(positions)
    assert flight.get_json("detached") == []
