"""Editing the start and the duration of an added transcript line."""

import pytest

from tests.support.annotated_flights import AnnotatedFlight, write_flight_files
from tests.support.page_actions import save_transcript_text


def test_an_added_line_can_be_moved_and_resized(instructor, open_page, tmp_path):
    flight = AnnotatedFlight(instructor, write_flight_files(tmp_path), "audio")
    instructor.wait_for_jobs(flight.session)
    with open_page(instructor, f"{flight.url}?t=10") as page:
        page.get_by_label("Add words that were missed").click()
        save_transcript_text(page, "Gear down")
        page.get_by_label("Correct what was said").click()
        page.get_by_role("dialog").get_by_label("Time", exact=True).fill("0:30")
        page.get_by_label("Duration (s)").fill("3.5")
        save_transcript_text(page, "Gear down")
    (line,) = flight.get_json("speech")[0]["utterances"]
    assert (line["start_s"], line["end_s"]) == pytest.approx((30, 33.5), abs=0.01)
