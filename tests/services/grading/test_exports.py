"""Exports as PDF, CSV, JSON and WebVTT."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from pypdf import PdfReader

from app.charts.model import Lane, Timeline, Trace
from app.clock.placement import Placement
from app.core.signal import Signal
from app.core.span import Span
from app.core.utterance import Utterance
from app.debrief.flight import Flight, FlightCrewMember, FlightParameter
from app.physio.result import Physiology, StressEpisode
from app.report import pdf
from app.report.pdf import render_record_pdf
from app.report.record import RecordDetail, SignedRecord
from app.report.subtitles import render_webvtt
from app.report.tables import ExportTable, build_signal_table
from app.report.timeline_layout import build_timeline_layout
from tests.support.exports import parse_csv_rows
from tests.support.flights import create_analysed_session
from tests.support.records import extract_pdf_text, get_participant_url, sign_record, submit_self_assessment
from tests.support.server import assert_success

MARKUP = '#read("parts.typ") *bold* $x$ <a> @b \\ ] // end'
CREW = (FlightCrewMember("a", "Trainee <A>", "right", "monitoring"),)


@pytest.fixture(scope="module")
def session(server, instructor):
    trainee = server.create_account("trainee", "=Żółć Ильин")
    session = create_analysed_session(instructor, trainee, title=MARKUP)
    submit_self_assessment(trainee, session, went_well=MARKUP)
    record_id = sign_record(instructor, get_participant_url(session), 5, summary=f"{MARKUP}\n{'x' * 300}")
    return session | {"record_id": record_id, "exports": f"/sessions/{session['id']}/exports"}


def test_both_pdfs_escape_user_text_and_draw_the_timeline(instructor, session):
    response = instructor.get(f"/records/{session['record_id']}/record.pdf")
    assert response.headers["content-disposition"].endswith("%D0%BD%20record%20v1.pdf")
    record_text, report_text = (
        extract_pdf_text(response),
        extract_pdf_text(instructor.get(f"{get_participant_url(session)}/report.pdf")),
    )
    for text in (record_text, report_text):
        assert text.count(MARKUP) >= 2
        assert all(
            phrase in text for phrase in ("Ильин", "5 Exemplary", "Timeline", "LNAV not re-engaged: missed")
        )
        assert "print as boxes" not in text
    assert [phrase in report_text for phrase in ("Heart rate", "NASA-TLX")] == [True, True]
    assert [phrase in record_text for phrase in ("Heart rate", "NASA-TLX")] == [False, False]


@pytest.mark.parametrize(
    ("name", "font_name"),
    [
        ("陈美玲", "NotoSansCJK"),
        ("김민준", "NotoSansCJK"),
        ("محمد العلي", "NotoSansArabic"),
        ("สมชาย ใจดี", "NotoSansThai"),
        ("अनिल शर्मा", "NotoSansDevanagari"),
    ],
)
def test_a_name_in_any_script_prints_in_a_packaged_font(instructor, name, font_name):
    session = assert_success(instructor.post("/sessions", json={"crew": [{"name": name}]}))
    response = instructor.get(f"/records/{sign_record(instructor, get_participant_url(session))}/record.pdf")
    text = extract_pdf_text(response)
    assert set(name) <= set(text)
    assert "print as boxes" not in text
    fonts = PdfReader(io.BytesIO(response.content)).pages[0]["/Resources"]["/Font"].values()
    assert any(font_name in font.get_object()["/BaseFont"] for font in fonts)


def test_a_record_with_every_verdict_symbol_needs_no_system_font(monkeypatch):
    packaged_fonts = pdf._load_fonts(include_system_fonts=False)
    monkeypatch.setattr(pdf, "_load_fonts", lambda **_: packaged_fonts)
    record_json = Path(__file__).with_name("record-format-1.json").read_bytes()
    record = replace(TypeAdapter(SignedRecord).validate_json(record_json), summary="✓ ✕ ⇄ ▸ 陈 김 م ส")
    content = render_record_pdf(RecordDetail(record, "0" * 64, False, (), ()))
    assert "print as boxes" not in PdfReader(io.BytesIO(content)).pages[0].extract_text()


def test_a_pdf_warns_when_no_font_covers_a_character(instructor):
    record_id = sign_record(
        instructor, get_participant_url(instructor.create_session()), summary="\U0010fffd"
    )
    assert "print as boxes" in extract_pdf_text(instructor.get(f"/records/{record_id}/record.pdf"))


@pytest.mark.parametrize("subject", ["grades", "evidence", "signals"])
def test_csv_and_json_contain_the_same_rows(instructor, session, subject):
    csv_rows = parse_csv_rows(instructor.get(f"{session['exports']}/{subject}.csv").content)
    json_rows = assert_success(instructor.get(f"{session['exports']}/{subject}.json"))
    assert len(json_rows) >= 9
    assert csv_rows == [
        {name: "" if cell is None else str(cell).replace("=Ż", "'=Ż") for name, cell in row.items()}
        for row in json_rows
    ]


def test_signals_are_exported_at_1_hz_with_the_sensors_timestamps(instructor, session):
    rows = assert_success(instructor.get(f"{session['exports']}/signals.json"))
    assert np.diff([row["time_s"] for row in rows]) == pytest.approx(1)
    high_tier_timestamps = [row["utc"] for row in rows if row["stress_tier"] == "high"]
    assert (
        "2026-06-12T02:18:30Z" < high_tier_timestamps[0] < high_tier_timestamps[-1] < "2026-06-12T02:20:00Z"
    )


def test_utterances_from_the_log_are_labelled_with_their_source(instructor, session):
    response = instructor.get(f"{session['exports']}/transcript.vtt")
    assert response.headers["content-type"] == "text/vtt; charset=utf-8"
    assert "1000 to go. [simulator's log]" in response.text
    assert instructor.get(f"{session['exports']}/transcript.vtt?stream_id=none").status_code == 404


@given(st.text(st.sampled_from("=+-@\t\r\n ,;\"'a1＝")), st.floats(-9, 9))
def test_csv_escapes_formulas_and_preserves_numbers(text, number):
    (row,) = parse_csv_rows(ExportTable(["text", "number"], [[text, number]]).serialise("csv"))
    assert row["text"] in (text, f"'{text}")
    assert not row["text"].lstrip().startswith(tuple("=+-@＝"))
    assert float(row["number"]) == number


def test_a_signal_gap_stays_empty_and_headings_use_a_circular_mean():
    physiology = Physiology(
        10.0, (70.0, None, 72.0), (), None, None, None, None, "", (StressEpisode("high", Span(12, 13)),)
    )
    heading = Signal("heading", "deg", np.array([9.2, 9.7, 13.5]), np.array([358.0, 4.0, 90.0]))
    flight = Flight(crew=CREW, physiology={"a": physiology}, parameters=(FlightParameter(heading, "log"),))
    rows = parse_csv_rows(build_signal_table(flight, 10.0, None).serialise("csv"))
    assert [(row["time_s"], row["hr_bpm"], row["stress_tier"], row["heading_deg"]) for row in rows] == [
        ("-1.0", "", "", "1.0"),
        ("0.0", "70.0", "", ""),
        ("1.0", "", "", ""),
        ("2.0", "72.0", "high", ""),
        ("3.0", "", "", "90.0"),
    ]


def test_a_gap_in_a_trace_is_printed_as_a_gap():
    trace = Trace([0, 1, 2, 3, 4], [1, 1, None, 0, None], 0, 1, "bpm", "series-1")
    (lane,) = build_timeline_layout(
        Timeline(0, Span(0, 4), Span(0, 4), False, (Lane("hr", "Heart rate", trace=trace),))
    )["lanes"]
    assert [(line[0], line[-1]) for line in lane["lines"]] == [((0, 0), (0.25, 0)), ((0.75, 1), (0.75, 1))]


def test_subtitles_use_the_recordings_clock_and_escape_markup():
    utterance = Utterance(3700.0, 3701.5, "a --> <b>\n\n& c", speaker="a", doubtful=True)
    flight = Flight(crew=CREW, utterances=(replace(utterance, start_s=1.0, end_s=2.0), utterance))
    assert render_webvtt(flight, Placement(99.75), "the recording").split("\n\n") == [
        "WEBVTT",
        "NOTE Times count from the start of the recording.",
        "01:00:00.250 --> 01:00:01.750\n<v Trainee &lt;A&gt;>a --&gt; &lt;b&gt; &amp; c [doubtful]\n",
    ]


def test_a_record_stored_in_format_1_still_parses_and_renders():
    """A failure means that a change to a type inside SignedRecord makes stored records unreadable."""
    record_json = Path(__file__).with_name("record-format-1.json").read_bytes()
    record_detail = RecordDetail(TypeAdapter(SignedRecord).validate_json(record_json), "", False, (), ())
    text = PdfReader(io.BytesIO(render_record_pdf(record_detail))).pages[0].extract_text()
    assert all(phrase in text for phrase in ("2 Marginal", "LNAV not re-engaged", "Speak up"))
