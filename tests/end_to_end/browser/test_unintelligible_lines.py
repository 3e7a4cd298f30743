"""Speech that could not be recognised is stored, shown and exported as unintelligible."""

from playwright.sync_api import expect

from app.core.utterance import Utterance
from tests.support.speakers.stored_transcripts import TranscribedSession, build_line


def test_an_unintelligible_line_is_shown_and_exported(server, instructor, trainee, open_page, tmp_path):
    session = TranscribedSession(
        server, instructor, tmp_path, trainee, server.create_account("trainee", "Trainee B")
    )
    session.store_transcript(
        build_line(2, "Gear down.", "voice 1"),
        Utterance(6, 8, "", doubtful=True, voice="voice 1", unintelligible=True),
    )
    assert "[unintelligible]" in instructor.get(f"{session.path}/exports/transcript.vtt").text
    with open_page(instructor, session.path) as page:
        expect(page.locator(".said")).to_contain_text(["Gear down.", "Unintelligible"], timeout=60_000)
