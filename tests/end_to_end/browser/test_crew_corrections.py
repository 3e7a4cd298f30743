"""Replacing and removing trainees, merging duplicates, and clearing a person's fields."""

import secrets

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, assert_no_horizontal_overflow
from tests.support.flights import LOG, PROFILE
from tests.support.records import get_participant_url, sign_record, submit_self_assessment
from tests.support.sensor_sessions import create_labelled_session, get_physiology, has_consent
from tests.support.server import Account, assert_success


def list_crew_ids(account, session):
    return [member["user_id"] for member in assert_success(account.get(f"/sessions/{session['id']}"))["crew"]]


def test_a_replacement_takes_over_the_seat_and_its_sensor_data(server, instructor, open_page, tmp_path):
    wrong_trainee, correct_trainee = server.create_account("trainee"), server.create_account("trainee")
    session, _ = create_labelled_session(instructor, tmp_path, wrong_trainee)
    physiology = get_physiology(instructor, session)
    submit_self_assessment(wrong_trainee, session)

    with open_page(instructor, f"/sessions/{session['id']}/settings") as page:
        page.get_by_text(f"Replace {session['crew'][0]['name']}").click()
        form = page.locator("details[open]")
        form.get_by_label("Trainee", exact=True).select_option(correct_trainee.id)
        form.get_by_label("The sensor data in this seat").check()
        form.get_by_role("button", name="Replace").click()
        expect(form.get_by_role("alert")).to_contain_text("deletes their self-assessment")
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        form.get_by_label("Delete what").check()
        form.get_by_role("button", name="Replace").click()
        expect(
            page.get_by_role("cell", name=assert_success(correct_trainee.get("/me"))["name"])
        ).to_be_visible()
    instructor.wait_for_jobs(session)

    assert get_physiology(correct_trainee, session) == physiology
    assert wrong_trainee.get(f"/sessions/{session['id']}").status_code == 404
    assert not assert_success(correct_trainee.get(f"/sessions/{session['id']}/self-assessment"))["locked"]
    assert (has_consent(wrong_trainee), has_consent(correct_trainee)) == (False, True)


def test_a_replacement_without_confirmation_gets_no_sensor_data(server, instructor, tmp_path):
    wrong_trainee, correct_trainee = server.create_account("trainee"), server.create_account("trainee")
    assert_success(correct_trainee.put("/me/consents/physiology"))
    session, file = create_labelled_session(instructor, tmp_path, wrong_trainee)
    file_url = f"/sessions/{session['id']}/files/{file['id']}"
    assert_success(
        instructor.put(f"{get_participant_url(session)}/trainee", json={"user_id": correct_trainee.id})
    )
    assert correct_trainee.get(f"{get_participant_url(session)}/physiology").status_code == 404
    assert correct_trainee.get(f"{file_url}/original").status_code == 404

    assert_success(instructor.put(f"{file_url}/owner", json={"participant_id": session["crew"][0]["id"]}))
    instructor.wait_for_jobs(session)
    assert get_physiology(correct_trainee, session)["baseline"]["source"] == "quiet"
    assert len(assert_success(instructor.get(f"{get_participant_url(session)}/load-labels"))) == 1


def test_removing_a_trainee_keeps_their_files_and_lists_what_is_deleted(
    server, instructor, open_page, tmp_path
):
    wrong_trainee, correct_trainee = server.create_account("trainee"), server.create_account("trainee")
    session, _ = create_labelled_session(instructor, tmp_path, wrong_trainee, correct_trainee)
    url = f"/sessions/{session['id']}"
    submit_self_assessment(wrong_trainee, session)
    assert instructor.delete(get_participant_url(session)).status_code == 409

    with open_page(instructor, f"{url}/settings") as page:
        page.get_by_text(f"Replace or remove {session['crew'][0]['name']}").click()
        page.locator("details[open]").get_by_role("button", name="Remove from the crew").click()
        expect(page.get_by_role("dialog")).to_contain_text("permanently deletes their self-assessment")
        page.get_by_role("dialog").locator("[type=submit]").click()
        expect(page.get_by_text("Add a second trainee")).to_be_visible()

    assert list_crew_ids(instructor, session) == [correct_trainee.id]
    (file,) = assert_success(instructor.get(f"{url}/files"))
    assert file["state"] == "needs_owner"
    owner = {"participant_id": session["crew"][1]["id"], "consent": True}
    assert_success(instructor.put(f"{url}/files/{file['id']}/owner", json=owner))
    assert len(assert_success(instructor.get(f"{get_participant_url(session, 1)}/load-labels"))) == 1
    assert instructor.delete(get_participant_url(session, 1)).status_code == 409


def test_a_participant_with_a_signed_record_cannot_be_replaced_or_removed(server, instructor):
    first_trainee, second_trainee = server.create_account("trainee"), server.create_account("trainee")
    session = instructor.create_session(first_trainee, second_trainee)
    sign_record(instructor, get_participant_url(session))
    assert (
        instructor.put(f"{get_participant_url(session)}/trainee", json={"name": "Other"}).status_code == 409
    )
    assert (
        instructor.delete(get_participant_url(session), params={"discard_entries": True}).status_code == 409
    )
    for user_id, status in ((first_trainee.id, 422), (instructor.id, 409)):
        assert (
            instructor.put(
                f"{get_participant_url(session, 1)}/trainee", json={"user_id": user_id}
            ).status_code
            == status
        )
    assert first_trainee.delete(get_participant_url(session, 1)).status_code == 403
    assert set(list_crew_ids(instructor, session)) == {first_trainee.id, second_trainee.id}


def test_typing_an_existing_name_offers_the_match(server, instructor, open_page):
    surname = f"Tan{secrets.token_hex(3)}"
    existing_trainee = server.create_account("trainee", f"Özlem {surname}")

    def count_name_matches():
        return len(assert_success(server.admin.get("/people", params={"search": surname})))

    with open_page(instructor, "/sessions/new") as page:
        page.get_by_label("Scenario").select_option("none")
        page.get_by_label("New trainee's name").first.fill(f"{surname.upper()},  ozlem")
        page.get_by_role("button", name="Create session").click()
        expect(page.get_by_role("alert")).to_contain_text("already exists")
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        page.get_by_label("The same person").check()
        page.get_by_role("button", name="Create session").click()
        page.wait_for_url("**/files")
        assert len(assert_success(existing_trainee.get("/sessions"))["sessions"]) == count_name_matches() == 1

    with open_page(server.admin, "/people") as page:
        page.get_by_label("Name", exact=True).fill(f"Özlem {surname}")
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_role("alert")).to_contain_text("already exists")
        page.get_by_label("A different person").check()
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_text("Another trainee has this name")).to_be_visible()
    assert count_name_matches() == 2


def test_merging_in_the_browser_moves_sessions_and_the_sign_in_account(server, instructor, open_page):
    name = f"Trainee {secrets.token_hex(3)}"
    duplicate = server.create_account("trainee", name, cohort="2026")
    session = instructor.create_session(duplicate)
    person_id = assert_success(server.admin.post("/people", json={"name": name}))["id"]

    with open_page(server.admin, f"/people/{person_id}") as page:
        page.get_by_label("The same trainee, entered twice").select_option(index=1)
        page.get_by_role("button", name="Merge").click()
        expect(page.get_by_role("dialog")).to_contain_text(f"The email address will be {duplicate.email}")
        assert_accessible(page)
        page.get_by_role("dialog").locator("[type=submit]").click()
        expect(page.get_by_label("Cohort")).to_have_value("2026")
        assert_no_horizontal_overflow(page)

    assert duplicate.get("/me").status_code == 401
    assert Account(server.url, duplicate.email).id == person_id
    assert list_crew_ids(instructor, session) == [person_id]


def test_a_merge_preserves_signed_records_and_physiology_ownership(server, instructor, tmp_path):
    person, duplicate = server.create_account("trainee"), server.create_account("trainee")
    session, _ = create_labelled_session(instructor, tmp_path, duplicate)
    practice_session = duplicate.create_session(duplicate)
    duplicate.upload_file(practice_session, LOG)
    submit_self_assessment(duplicate, session, went_well="Callouts")
    record_url = f"/records/{sign_record(instructor, get_participant_url(session))}"
    record, physiology = assert_success(duplicate.get(record_url)), get_physiology(duplicate, session)

    merge_url, body = f"/people/{person.id}/merge", {"duplicate_id": duplicate.id}
    assert instructor.post(merge_url, json=body).status_code == 403
    assert_success(server.admin.post(merge_url, json=body))
    instructor.wait_for_jobs(session)

    assert assert_success(person.get(record_url)) == record
    assert get_physiology(person, session) == physiology
    assert (
        assert_success(person.get(f"/sessions/{session['id']}/self-assessment"))["sheet"]["went_well"]
        == "Callouts"
    )
    assert assert_success(person.get(f"/sessions/{practice_session['id']}"))["can_edit"]
    assert server.admin.get(f"/people/{duplicate.id}").status_code == 404
    assert_success(person.delete("/me/consents/physiology"))
    assert instructor.get(f"{get_participant_url(session)}/physiology").status_code == 404


def test_a_merge_never_overrides_a_withdrawal_or_joins_crewmates(server, instructor):
    person, duplicate, crewmate = (server.create_account("trainee") for _ in range(3))
    instructor.create_session(person, crewmate)

    def merge_into_person(user_id):
        return server.admin.post(f"/people/{person.id}/merge", json={"duplicate_id": user_id})

    assert [merge_into_person(account.id).status_code for account in (crewmate, instructor, person)] == [
        409,
        409,
        422,
    ]
    assert_success(person.put("/me/consents/physiology"))
    assert_success(person.delete("/me/consents/physiology"))
    session = instructor.create_session(duplicate)
    instructor.upload_file(session, PROFILE, owner=session["crew"][0])
    assert "withdrawn" in merge_into_person(duplicate.id).json()["message"]
    assert_success(person.put("/me/consents/physiology"))
    assert_success(merge_into_person(duplicate.id))


def test_an_email_address_and_a_cohort_can_be_cleared(server, open_page):
    trainee = server.create_account("trainee", cohort="2026")
    with open_page(server.admin, f"/people/{trainee.id}") as page:
        page.get_by_label("Email address").clear()
        page.get_by_label("Cohort").clear()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("No email address to sign in with")).to_be_visible()
    person = assert_success(server.admin.get(f"/people/{trainee.id}"))
    assert (person["email"], person["cohort"]) == (None, None)
    assert server.admin.patch(f"/people/{server.admin.id}", json={"email": ""}).status_code == 409
