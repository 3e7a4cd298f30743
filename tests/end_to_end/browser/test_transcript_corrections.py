"""Adding, emptying and retyping transcript lines in the debrief page."""

import pytest
from playwright.sync_api import expect

from tests.support.page_actions import save_transcript_text
from tests.support.prerequisites import REPOSITORY
from tests.support.server import assert_success
from tests.support.synthetic.audio import RATE_HZ, read_audio, write_audio

DEMO_DIRECTORY = REPOSITORY / "app" / "demo"


@pytest.fixture(scope="module")
def session_path(instructor, tmp_path_factory):
    samples = read_audio(DEMO_DIRECTORY / "cockpit.opus")[: 25 * RATE_HZ]
    session = instructor.create_session()
    instructor.upload_file(session, write_audio(tmp_path_factory.mktemp("audio") / "cockpit.wav", samples))
    instructor.wait_for_jobs(session)
    return f"/sessions/{session['id']}"


def get_lines(instructor, session_path):
    return assert_success(instructor.get(f"{session_path}/speech"))[0]["utterances"]


def get_page_lines(instructor, session_path):
    return assert_success(instructor.get(f"{session_path}/room"))["room"]["transcript"]


def test_words_added_during_another_line_leave_it_unchanged_and_can_be_removed(
    instructor, open_page, session_path
):
    original_lines = get_lines(instructor, session_path)
    longest_line = max(get_page_lines(instructor, session_path), key=lambda line: len(line["words"]))
    with open_page(instructor, f"{session_path}?t={longest_line['start_s'] + 0.3}") as page:
        for text in ("No, the left one", 'Say "again"?'):
            page.get_by_label("Add words that were missed").click()
            save_transcript_text(page, text)
        lines = get_lines(instructor, session_path)
        assert [line for line in lines if not line["addition_id"]] == original_lines
        assert [line["text"] for line in lines if line["addition_id"]] == ["No, the left one", 'Say "again"?']

        for text in ("No, the left one", 'Say "again"?'):
            page.locator(".said", has_text=text).get_by_label("Correct what was said").click()
            page.get_by_role("button", name="Remove these added words").click()
            expect(page.get_by_role("dialog")).to_be_hidden()
    assert get_lines(instructor, session_path) == original_lines


def test_a_retyped_line_is_kept_as_typed_and_an_emptied_line_keeps_its_undo(
    instructor, open_page, session_path
):
    original_lines = get_lines(instructor, session_path)
    with open_page(instructor, session_path) as page:
        first_row = page.locator(".said").first
        first_row.get_by_label("Correct what was said").click()
        save_transcript_text(page, "The left one, one eight right")
        expect(first_row).to_contain_text("The left one, one eight right")

        first_row.get_by_label("Correct what was said").click()
        save_transcript_text(page, "")
        page.reload()
        expect(first_row).to_contain_text("Words removed")
        assert get_lines(instructor, session_path) == original_lines[1:]
        first_row.get_by_role("button", name="Undo the removal").click()
        expect(first_row).to_contain_text(original_lines[0]["text"])
    assert get_lines(instructor, session_path) == original_lines
