"""Storage and visibility of markers, notes, observations and rulings."""

import time

import pytest

from tests.support.flights import DEMO, create_session_with_log
from tests.support.server import assert_success


def get_debrief_page(account, session_path, **query):
    return assert_success(account.get(f"{session_path}/room", params=query))["room"]


@pytest.fixture(scope="module")
def crew(server):
    return server.create_account("trainee"), server.create_account("trainee")


def test_one_pilots_physiology_changes_nothing_for_the_crewmate_or_the_shared_screen(instructor, crew):
    session = create_session_with_log(instructor, *crew)
    session_path = f"/sessions/{session['id']}"
    owner, crewmate = crew

    def fetch_responses():
        requests = [("room", {}), ("timeline", {}), ("search", {"text": "high"})]
        viewers = [(crewmate, False), (crewmate, True), (instructor, True)]
        return [
            assert_success(account.get(f"{session_path}/{path}", params=query | {"screen": screen}))
            for account, screen in viewers
            for path, query in requests
        ]

    assert_success(instructor.patch(session_path, json={"day": "2026-06-12"}))  # the date in the sensor file
    responses_before = fetch_responses()
    for search_result in responses_before[2::3]:
        assert search_result["total"] == len(search_result["hits"]) > 0
        assert all("high" in hit["text"].lower() for hit in search_result["hits"])
    for name in ("profile.json", "heart-and-skin.csv"):
        instructor.upload_file(session, DEMO / name, owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    assert get_debrief_page(owner, session_path)["bodies"]
    assert get_debrief_page(instructor, session_path)["debrief"]["context"]
    assert fetch_responses() == responses_before

    sharing_url = f"{session_path}/crew/{session['crew'][0]['id']}/sharing"
    for non_owner in (instructor, crewmate):
        assert non_owner.put(sharing_url, json={"shows_physiology": True}).status_code == 403
    assert_success(owner.put(sharing_url, json={"shows_physiology": True}))
    assert get_debrief_page(instructor, session_path, screen=True)["bodies"]
    assert not get_debrief_page(crewmate, session_path, screen=True)["bodies"]


def test_a_private_note_is_accessible_only_to_its_author(server, instructor, crew):
    session_path = f"/sessions/{create_session_with_log(instructor, *crew)['id']}"
    colleague = server.create_account("instructor")
    assert_success(instructor.put(f"{session_path}/instructors/{colleague.id}"))
    assert_success(instructor.put(f"{session_path}/notes/one", json={"t_s": 60, "text": "Ask about fatigue"}))
    assert_success(colleague.put(f"{session_path}/notes/one", json={"t_s": 70, "text": "Mine"}))
    assert_success(colleague.delete(f"{session_path}/notes/one"))
    assert [note["text"] for note in get_debrief_page(instructor, session_path)["notes"]] == [
        "Ask about fatigue"
    ]
    for account, screen in ((colleague, False), (crew[0], False), (instructor, True)):
        assert "fatigue" not in account.get(f"{session_path}/room", params={"screen": screen}).text
    assert "fatigue" not in instructor.get(f"{session_path}/debrief").text


def test_a_trainee_cannot_change_an_instructors_debrief(instructor, crew):
    session_path = f"/sessions/{create_session_with_log(instructor, *crew)['id']}"
    key = get_debrief_page(instructor, session_path)["debrief"]["evidence"][0]["key"]
    responses = [
        crew[0].put(f"{session_path}/markers/a", json={"kind": "good", "t_s": 5}),
        crew[0].put(f"{session_path}/observations/a", json={"t_s": 5, "text": "Superb"}),
        crew[0].post(f"{session_path}/rulings", json=[{"key": key, "action": "reject"}]),
        crew[0].put(f"{session_path}/agenda", json={"order": [], "dropped": [key]}),
        crew[0].post(f"{session_path}/tablet-link"),
    ]
    assert [response.status_code for response in responses] == [403] * 5


def test_annotations_stay_anchored_to_the_log_when_the_session_date_changes(instructor):
    session_path = f"/sessions/{create_session_with_log(instructor)['id']}"
    key = get_debrief_page(instructor, session_path)["debrief"]["threats"][0]["key"]
    assert_success(
        instructor.put(f"{session_path}/observations/a", json={"t_s": 100, "text": "Pointed", "obs": ["2.7"]})
    )
    assert_success(instructor.put(f"{session_path}/markers/a", json={"kind": "good", "t_s": 120}))
    assert_success(
        instructor.post(
            f"{session_path}/rulings", json=[{"key": key, "action": "decide", "outcome": "called"}]
        )
    )
    assert_success(instructor.patch(session_path, json={"day": "2025-01-01"}))
    debrief_page = get_debrief_page(instructor, session_path)
    assert [debrief_page["observations"][0]["t_s"], debrief_page["markers"][0]["t_s"]] == pytest.approx(
        [100, 120], abs=0.01
    )
    assert debrief_page["debrief"]["threats"][0]["outcome"] == "called"


def test_markers_on_another_clock_are_reported_and_aligned_as_a_group(instructor):
    session_path = f"/sessions/{create_session_with_log(instructor)['id']}"
    assert_success(instructor.patch(session_path, json={"day": "2025-01-01"}))
    now_s = time.time()
    for marker_id, utc_s in (("a", now_s - 50), ("b", now_s - 20), ("b", now_s - 20)):
        assert_success(
            instructor.put(f"{session_path}/markers/{marker_id}", json={"kind": "discuss", "utc_s": utc_s})
        )
    unaligned_page = get_debrief_page(instructor, session_path)
    assert unaligned_page["timeline"]["span"]["end_s"] < 1000
    assert "hours from the recordings: 2" in unaligned_page["notices"][0]["text"]
    assert_success(instructor.post(f"{session_path}/markers/a/line-up", json={"t_s": 100}))
    assert [
        marker["t_s"] for marker in get_debrief_page(instructor, session_path)["markers"]
    ] == pytest.approx([100, 130], abs=0.01)


def test_a_batch_of_rulings_is_stored_atomically(instructor):
    session_path = f"/sessions/{create_session_with_log(instructor)['id']}"
    snapshot = assert_success(instructor.get(f"{session_path}/room"))
    key = snapshot["room"]["debrief"]["evidence"][0]["key"]
    for invalid_ruling, expected_message in (
        ({"key": key, "action": "reclassify", "obs": ["99.1"]}, "no OB 99.1"),
        ({"key": key, "action": "decide", "outcome": "splendid"}, "cannot be decided"),
        ({"key": "threat:none", "action": "accept"}, "no longer has"),
    ):
        assert (
            expected_message
            in instructor.post(
                f"{session_path}/rulings", json=[{"key": key, "action": "reject"}, invalid_ruling]
            ).json()["message"]
        )
    assert get_debrief_page(instructor, session_path, known=snapshot["stamp"]) is None
