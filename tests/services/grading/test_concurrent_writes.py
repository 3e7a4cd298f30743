"""Concurrent requests have the same outcome as some serial order. Races are likelier on PostgreSQL."""

import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier
from time import sleep

from tests.support.records import build_grade_sheet, get_participant_url, save_grade_sheet
from tests.support.server import PASSWORD, assert_success


def send_concurrently(*requests, stagger_s=0.0):
    """Return the status code of each request. Each starts `stagger_s` after the one before it."""
    barrier = Barrier(len(requests))

    def send_request(index):
        barrier.wait()
        sleep(index * stagger_s)
        return requests[index]().status_code

    with ThreadPoolExecutor(len(requests)) as executor:
        return list(executor.map(send_request, range(len(requests))))


def test_an_acknowledged_signature_survives_a_concurrent_deletion(instructor):
    outcomes = Counter()
    for attempt in range(40):
        session = instructor.create_session()
        participant_url = get_participant_url(session)
        draft_version = save_grade_sheet(instructor, participant_url, build_grade_sheet())
        sign_status, delete_status = send_concurrently(
            partial(instructor.post, f"{participant_url}/grading/signature", json={"stamp": draft_version}),
            partial(instructor.delete, f"/sessions/{session['id']}"),
            stagger_s=attempt * 0.001,
        )
        outcomes[sign_status, delete_status, instructor.get(f"{participant_url}/grading").status_code] += 1
    assert outcomes.keys() <= {(201, 409, 200), (404, 204, 404)}, str(outcomes)


def test_concurrent_additions_to_a_crew_cannot_share_a_seat(instructor):
    for _ in range(10):
        url = f"/sessions/{instructor.create_session()['id']}"
        crew_member = {"name": "Trainee B", "seat": "left", "role": "flying"}
        add_pilot = partial(instructor.post, f"{url}/crew", json=crew_member)
        accepted_status, rejected_status = sorted(send_concurrently(add_pilot, add_pilot))
        assert (accepted_status // 100, rejected_status) == (2, 422)
        assert len(assert_success(instructor.get(url))["crew"]) == 2


def test_concurrent_accounts_cannot_share_an_email_address(server):
    for _ in range(10):
        person = {"name": "Trainee C", "role": "trainee", "email": f"{secrets.token_hex(4)}@example.org"}
        add_person = partial(server.admin.post, "/people", json=person)
        assert sorted(send_concurrently(add_person, add_person)) == [201, 409]


def test_two_administrators_cannot_demote_each_other(server):
    first_admin, second_admin = server.create_account("admin"), server.create_account("admin")
    for _ in range(5):
        status_codes = send_concurrently(
            partial(first_admin.patch, f"/people/{second_admin.id}", json={"role": "instructor"}),
            partial(second_admin.patch, f"/people/{first_admin.id}", json={"role": "instructor"}),
        )
        assert sorted(status_codes) == [200, 403]
        for account in (first_admin, second_admin):
            assert_success(server.admin.patch(f"/people/{account.id}", json={"role": "admin"}))


def test_of_two_concurrent_password_changes_only_one_is_acknowledged(server):
    account = server.create_account("instructor")
    changes = [{"current": PASSWORD, "new": f"{PASSWORD} {index}"} for index in range(2)]
    status_codes = send_concurrently(*(partial(account.put, "/me/password", json=body) for body in changes))
    assert sorted(code // 100 for code in status_codes) == [2, 4]
