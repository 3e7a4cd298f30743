"""Correcting a file's owner, its mapping, or which of two overlapping files is analysed."""

import json
import secrets

import pytest
from playwright.sync_api import expect

from tests.support import device_files
from tests.support.browser import assert_accessible, assert_no_horizontal_overflow
from tests.support.flights import PROFILE
from tests.support.physiology import write_rig_file
from tests.support.records import get_participant_url
from tests.support.sensor_sessions import create_labelled_session, get_physiology, has_consent
from tests.support.server import assert_success


def test_reassigning_a_file_moves_its_baseline_labels_and_consent(server, instructor, open_page, tmp_path):
    wrong_trainee, correct_trainee = server.create_account("trainee"), server.create_account("trainee")
    session, _ = create_labelled_session(instructor, tmp_path, wrong_trainee, correct_trainee)
    baseline = get_physiology(instructor, session)["baseline"]
    labels = assert_success(instructor.get(f"{get_participant_url(session)}/load-labels"))

    with open_page(instructor, f"/sessions/{session['id']}/files") as page:
        page.get_by_role("button", name="Change").click()
        page.get_by_label("Whose data is it?").select_option(session["crew"][1]["id"])
        page.get_by_role("checkbox").check()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text(f"{session['crew'][1]['name']}. Consent is on record.")).to_be_visible()
    instructor.wait_for_jobs(session)

    assert get_physiology(instructor, session, 1)["baseline"] == baseline
    assert assert_success(instructor.get(f"{get_participant_url(session, 1)}/load-labels")) == labels
    assert assert_success(instructor.get(f"{get_participant_url(session)}/load-labels")) == []
    assert (has_consent(wrong_trainee), has_consent(correct_trainee)) == (False, True)


@pytest.mark.parametrize("reason", ["own consent", "other data"])
def test_reassigning_a_file_keeps_consent_that_does_not_depend_on_it(server, instructor, tmp_path, reason):
    wrong_trainee, correct_trainee = server.create_account("trainee"), server.create_account("trainee")
    if reason == "own consent":
        assert_success(wrong_trainee.put("/me/consents/physiology"))
    else:
        other_session = instructor.create_session(wrong_trainee)
        instructor.upload_file(other_session, PROFILE, owner=other_session["crew"][0])
    session, file = create_labelled_session(instructor, tmp_path, wrong_trainee, correct_trainee)
    owner = {"participant_id": session["crew"][1]["id"], "consent": True}
    assert_success(instructor.put(f"/sessions/{session['id']}/files/{file['id']}/owner", json=owner))
    assert has_consent(wrong_trainee)


def test_overlapping_sensor_files_are_not_mixed_and_either_can_be_selected(instructor, open_page, tmp_path):
    session = instructor.create_session()
    first_path = write_rig_file(tmp_path / "first.csv", [70] * 120, 500)
    second_path = write_rig_file(tmp_path / "second.csv", [90] * 120, 450, start="2026-03-31T10:01:00")
    for path in (first_path, second_path):
        instructor.upload_file(session, path, owner=session["crew"][0])

    def sample_heart_rates():
        instructor.wait_for_jobs(session)
        return get_physiology(instructor, session)["hr_bpm"][30::60]

    assert sample_heart_rates() == [70, 70, 90]
    with open_page(instructor, f"/sessions/{session['id']}") as page:
        expect(page.get_by_text("Confirm which of them is used")).to_be_visible()
        page.goto(f"/sessions/{session['id']}/files")
        expect(page.get_by_text("first.csv is used.")).to_be_visible()
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        page.get_by_role("button", name="Use second.csv").click()
        expect(page.get_by_text("second.csv is used.")).to_be_visible()
        expect(page.get_by_role("button", name="Keep")).to_have_count(0)
        assert sample_heart_rates() == [70, 90, 90]
        page.get_by_role("button", name="Use first.csv").click()
        expect(page.get_by_text("first.csv is used.")).to_be_visible()
    assert sample_heart_rates() == [70, 70, 90]


@pytest.mark.parametrize("purpose", ["profile", "rest"])
def test_a_second_baseline_is_reported_and_the_first_can_be_selected(server, instructor, tmp_path, purpose):
    trainee, crewmate = server.create_account("trainee"), server.create_account("trainee")
    session = instructor.create_session(trainee, crewmate)
    url, owner = f"/sessions/{session['id']}", session["crew"][0]
    instructor.upload_file(session, write_rig_file(tmp_path / "flight.csv", [72] * 120, 500), owner=owner)
    file_ids = []
    for day, hr_bpm in ((1, 66), (20, 74)):
        if purpose == "rest":
            path = write_rig_file(
                tmp_path / "rest.csv", [hr_bpm] * 130, 500, start=f"2026-03-{day:02}T09:00:00"
            )
        else:
            profile = json.loads(PROFILE.read_text(encoding="utf-8"))
            profile["baseline"]["hr_bpm"] = hr_bpm
            path = tmp_path / "profile.json"
            path.write_text(json.dumps(profile), encoding="utf-8")
        query = {"purpose": "rest"} if purpose == "rest" else {}
        file_ids.append(instructor.upload_file(session, path, owner=owner, **query)["id"])
        instructor.wait_for_jobs(session)

    (conflict,) = assert_success(instructor.get(f"{url}/source-conflicts"))
    assert (conflict["used_id"], conflict["confirmed"]) == (file_ids[1], False)
    assert conflict["used_name"].endswith("(added later)")
    assert get_physiology(instructor, session)["baseline"]["hr_bpm"] == pytest.approx(74)
    assert assert_success(crewmate.get(f"{url}/source-conflicts")) == []
    assert_success(instructor.put(f"{url}/preferred-sources/{file_ids[0]}"))
    instructor.wait_for_jobs(session)
    assert get_physiology(instructor, session)["baseline"]["hr_bpm"] == pytest.approx(66)


def upload_mapped_table(instructor, directory, name, *, remember=False):
    """Return a session with a log and a mapped table, and the table's file. `name` is also a heading."""
    session = instructor.create_session()
    instructor.upload_file(
        session, device_files.write_csv(directory / "log.csv", device_files.build_log_rows())
    )
    rows = [["Elapsed", name, "Velocity"], *([30 + second, 3000 + second, 140] for second in range(60))]
    file = instructor.upload_file(session, device_files.write_csv(directory / "table.csv", rows))
    instructor.wait_for_jobs(session)
    mapping = {
        "name": name,
        "time": {"form": "seconds", "column": "Elapsed"},
        "columns": [{"column": name, "kind": "altitude", "unit": "ft"}],
    }
    file_url = f"/sessions/{session['id']}/files/{file['id']}"
    assert_success(instructor.put(f"{file_url}/mapping", json={"mapping": mapping, "remember": remember}))
    instructor.wait_for_jobs(session)
    return session, file_url, mapping


def get_table_recording(instructor, session):
    return assert_success(instructor.get(f"/sessions/{session['id']}/files"))[1]["recordings"][0]


def get_table_start_s(instructor, session):
    extents = assert_success(instructor.get(f"/sessions/{session['id']}/alignment"))["recordings"]
    extent = next(extent for extent in extents if extent["name"] == "table.csv")
    return extent["placement"]["origin_s"] + extent["span"]["start_s"]


def pair_table_with_log(instructor, session):
    log, table = (
        file["recordings"][0] for file in assert_success(instructor.get(f"/sessions/{session['id']}/files"))
    )
    body = {"other_id": log["id"], "moments": [{"own_s": 40, "other_s": 25}]}
    assert_success(instructor.put(f"/sessions/{session['id']}/alignment/{table['id']}/pairing", json=body))
    return get_table_start_s(instructor, session)


def test_remapping_keeps_the_alignment_and_a_rejected_mapping_keeps_the_recording(
    instructor, open_page, tmp_path
):
    name = f"Height {secrets.token_hex(3)}"
    session, file_url, _ = upload_mapped_table(instructor, tmp_path, name)
    start_s = pair_table_with_log(instructor, session)
    recording = get_table_recording(instructor, session)

    with open_page(instructor, f"{file_url}/mapping") as page:
        page.get_by_label("Read tables with these headings").uncheck()
        page.get_by_label(f"What {name} is").select_option(label="Heart rate")
        page.get_by_role("button", name="Read the file").click()
        expect(page.get_by_role("alert")).to_contain_text("The previous reading is kept.")
        assert get_table_recording(instructor, session) == recording
        assert "failed" not in {job["state"] for job in instructor.wait_for_jobs(session)}

        page.reload()
        expect(page.get_by_label(f"What {name} is")).to_have_value("altitude")
        page.get_by_label("Read tables with these headings").uncheck()
        page.get_by_label("What Velocity is").select_option("speed")
        page.get_by_label("Unit of Velocity").select_option("kt")
        page.get_by_role("button", name="Read the file").click()
        expect(page.get_by_text("Read speed (kt)")).to_be_visible()
    assert get_table_start_s(instructor, session) == pytest.approx(start_s, abs=1e-3)


def test_changing_the_time_column_keeps_the_first_sample_aligned(instructor, tmp_path):
    session, file_url, mapping = upload_mapped_table(instructor, tmp_path, f"Height {secrets.token_hex(3)}")
    start_s = pair_table_with_log(instructor, session)
    mapping["time"] = {"form": "rate", "rate_hz": 2}
    assert (
        assert_success(instructor.put(f"{file_url}/mapping", json={"mapping": mapping}))["state"] == "reading"
    )
    instructor.wait_for_jobs(session)
    assert get_table_recording(instructor, session)["duration_s"] == pytest.approx(29.5)
    assert get_table_start_s(instructor, session) == pytest.approx(start_s, abs=1e-3)


def test_a_saved_mapping_is_overwritten_only_on_request(instructor, open_page, tmp_path):
    name = f"Height {secrets.token_hex(3)}"
    _, file_url, mapping = upload_mapped_table(instructor, tmp_path, name, remember=True)

    def get_saved_unit():
        return next(
            saved_mapping
            for saved_mapping in assert_success(instructor.get("/mappings"))
            if saved_mapping["name"] == name
        )["columns"][0]["unit"]

    assert_success(instructor.post("/mappings", json=mapping))
    assert instructor.post("/mappings", json=mapping | {"headings": ["Other"]}).status_code == 409
    with open_page(instructor, f"{file_url}/mapping", expected_errors=["409"]) as page:
        page.get_by_label(f"Unit of {name}").select_option("m")
        page.get_by_role("button", name="Read the file").click()
        expect(page.get_by_role("alert")).to_contain_text("already named")
        assert get_saved_unit() == "ft"
        page.get_by_label("Replace the saved mapping").check()
        page.get_by_role("button", name="Read the file").click()
        expect(page.get_by_role("link", name="Columns")).to_be_visible()
    assert get_saved_unit() == "m"
    assert_success(instructor.delete("/mappings", params={"name": name}))
