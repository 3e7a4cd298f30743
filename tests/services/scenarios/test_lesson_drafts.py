"""The lesson builder by HTTP."""

import secrets

from tests.support.server import assert_success


def request_draft(account, text, **fields):
    return assert_success(account.post("/lesson-drafts", json={"text": text, **fields}))


def test_a_lesson_is_saved_once_reopened_and_copied(server, instructor):
    source_text = assert_success(instructor.get("/scenarios/light"))["text"]
    suffix = secrets.token_hex(3)
    blank_draft = request_draft(instructor, source_text)
    assert blank_draft["text"] is None
    assert blank_draft["trial_text"]
    choices = blank_draft["choices"] | {"title": f"Circuits: {suffix}", "exercises": ["approach"]}
    choices["limits"] |= {"exceedances.bank.maximum": "45"}
    choices["rules"]["calls.rotate"]["judged"] = False
    draft = request_draft(instructor, source_text, choices=choices)
    assert (draft["name"], draft["problems"]) == (f"circuits-{suffix}", [])
    statuses = [instructor.post("/scenarios", json={"text": draft["text"]}).status_code for _ in range(2)]
    assert statuses == [201, 409]
    assert request_draft(instructor, source_text, choices=choices) == draft

    reopened = request_draft(instructor, draft["text"])
    assert (reopened["choices"], reopened["text"]) == (choices, draft["text"])
    clash = request_draft(server.admin, source_text, choices=choices | {"focus": ["COM"]})
    assert (clash["text"], [problem["field"] for problem in clash["problems"]]) == (None, ["title"])
    copy = request_draft(
        instructor, draft["text"], choices=choices | {"title": f"Solo {suffix}"}, as_new=True
    )
    assert (copy["name"], copy["form"]["procedures"]) == (f"solo-{suffix}", "light")
    assert request_draft(instructor, copy["text"])["choices"] == copy["choices"]


def test_invalid_limit_paths_and_unknown_rules_are_problems(instructor):
    text = assert_success(instructor.get("/scenarios/airbus"))["text"]
    choices = request_draft(instructor, text)["choices"] | {"title": "Invalid"}
    paths = ["", "gates", "gates.", "gates.x.y", "gates.500.bank.maximum.x", "landing.a", "aircraft_class"]
    changes = [{"limits": {path: "1"}} for path in paths]
    changes += [{"rules": {"calls.unknown": choices["rules"]["calls.rotate"]}}]
    for change in changes:
        draft = request_draft(instructor, text, choices=choices | change)
        assert (draft["text"], bool(draft["problems"])) == (None, True), change
