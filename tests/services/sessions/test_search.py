"""Search ignores case, diacritics and Unicode form, on both databases and in the browser."""

import secrets
import unicodedata

import pytest
from playwright.sync_api import expect

from app.core.text_search import fold_text
from app.services.sessions.sessions import PAGE_SIZE
from tests.support.browser import open_authenticated_page
from tests.support.prerequisites import REPOSITORY
from tests.support.server import assert_success

NAME_QUERIES = [
    ("Özlem", "özlem"),
    ("Özlem", "OZLEM"),
    (unicodedata.normalize("NFD", "Émile"), "émile"),
    ("İpek Işık", "IŞIK ipek"),
    ("Weiß", "WEISS"),
    ("Søren Łoś", "soren los"),
    ("Дмитрий", "дмитрий"),
    ("Οδυσσέας", "ΟΔΥΣ"),
    ("김민준", "민준"),
    ("O’Neil", "o'neil"),
]


def search_sessions(account, query, page=1):
    return assert_success(account.get("/sessions", params={"search": query, "page": page}))


@pytest.mark.parametrize(("name", "query"), NAME_QUERIES)
def test_people_and_sessions_are_found_by_name(instructor, name, query):
    tag = secrets.token_hex(4)
    person = assert_success(instructor.post("/people", json={"name": f"{name} {tag}", "role": "trainee"}))
    crew = [{"user_id": person["id"], "seat": "right", "role": "monitoring"}]
    crew_match = instructor.create_session(crew=crew)
    title_match = instructor.create_session(
        title=f"{name} {tag}", crew=[crew[0] | {"user_id": None, "name": tag[:6]}]
    )
    people = assert_success(instructor.get("/people", params={"search": f"{query} {tag}"}))
    assert [match["id"] for match in people] == [person["id"]]
    sessions = search_sessions(instructor, f"{query} {tag}")["sessions"]
    assert [session["id"] for session in sessions] == [title_match["id"], crew_match["id"]]
    assert search_sessions(instructor, f"{query} {tag} %")["sessions"] == []


def test_session_search_is_paginated_and_limited_to_visible_sessions(server, instructor):
    title, trainee = f"Überführung {secrets.token_hex(4)}", server.create_account("trainee")
    session_ids = [instructor.create_session(trainee, title=title)["id"] for _ in range(PAGE_SIZE + 1)]
    server.admin.create_session(trainee, title=title)
    pages = [search_sessions(instructor, title.lower(), page) for page in (1, 2)]
    assert [page["has_more"] for page in pages] == [True, False]
    assert [session["id"] for page in pages for session in page["sessions"]] == session_ids[::-1]


def test_debrief_search_finds_every_word_in_any_form(instructor, tmp_path):
    log_text = (REPOSITORY / "app/demo/event-log.csv").read_text(encoding="utf-8")
    log_path = tmp_path / "log.csv"
    log_path.write_text(log_text.replace("WRONG_RUNWAY", "ÖZLEM_READY", 1), encoding="utf-8")
    session = instructor.create_session()
    instructor.upload_file(session, log_path)
    instructor.wait_for_jobs(session)
    for query, expected_texts in (("ready ozlem", ["ÖZLEM_READY"]), ("özlem absent", []), (" ", [])):
        result = assert_success(instructor.get(f"/sessions/{session['id']}/search", params={"text": query}))
        assert [hit["text"] for hit in result["hits"]] == expected_texts


def test_search_boxes_fold_text(server, browser):
    tag = secrets.token_hex(4)
    server.admin.create_session(server.create_account("trainee", f"Özlem {tag}"))
    server.admin.create_session(server.create_account("trainee", f"Other {tag}"))
    with open_authenticated_page(browser, server, server.admin) as page:
        for path in ("/", "/people"):
            page.goto(path)
            page.get_by_role("searchbox").fill(tag)
            expect(page.get_by_text(f"Other {tag}")).to_be_visible()
            page.get_by_role("searchbox").fill(f"özlem {tag}")
            expect(page.get_by_text(f"Other {tag}")).to_be_hidden()
            expect(page.get_by_text(f"Özlem {tag}")).to_be_visible()
        texts = [text for pair in NAME_QUERIES for text in pair]
        script = "async (texts) => texts.map((await import('/static/text-search.js')).foldText)"
        assert page.evaluate(script, texts) == [fold_text(text) for text in texts]
