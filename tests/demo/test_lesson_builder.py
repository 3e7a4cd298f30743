"""The lesson builder's flight data, audio and truth table agree with each other."""

import csv

import pytest

from app.flight.analysis import analyse_flight
from app.flight.recordings import join_flight_signals
from app.readers.read import read_file
from tests.support.synthetic.audio import RATE_HZ, read_audio
from tests.support.synthetic.lessons.builder import AUDIO_FILE, FLIGHT_FILE, TRUTH_FILE, build_lesson
from tests.support.synthetic.lessons.lesson_file import load_lesson, parse_step

AUDIO_OFFSET_S = 4
LESSON_YAML = f"""
title: A false stable call
scenario: airbus
runway: EDDH 23
course_deg: 227
audio_offset_s: {AUDIO_OFFSET_S}
flying: FO
voices: {{CPT: [john, 1.1], FO: [kristin, 1.1]}}
script: |
  {{reposition distance=4.4 altitude=1450 speed=137 speed_error=30 flaps=4 approach}}
  @height<1000 CPT: One thousand, stable. # ERROR SAW/PRO -5..20: 30 kt fast
  -0.2 FO: Checked. {{speed_error=0}}
  @speed<30
"""


def test_flight_audio_and_truth_agree(tmp_path):
    lesson_path = tmp_path / "false_stable.yaml"
    lesson_path.write_text(LESSON_YAML, encoding="utf-8")

    build_lesson(load_lesson(lesson_path), tmp_path)

    with (tmp_path / TRUTH_FILE).open(encoding="utf-8", newline="") as table:
        call, reply = csv.DictReader(table)
    start_s, end_s = float(call["start"]), float(call["end"])
    assert (call["truth"], call["responsible"]) == ("ERROR SAW/PRO: 30 kt fast", "CPT")
    assert float(call["span_end"]) == pytest.approx(start_s + 20)
    assert float(reply["start"]) == pytest.approx(end_s - 0.2, abs=0.02)

    (approach,) = analyse_flight(join_flight_signals(read_file(tmp_path / FLIGHT_FILE))).approaches
    assert approach.outcome == "landing"
    assert [(gate.height_ft, gate.stable) for gate in approach.gates] == [(1000, False), (500, True)]
    assert approach.gates[0].t_s == pytest.approx(start_s + AUDIO_OFFSET_S, abs=1)

    samples = read_audio(tmp_path / AUDIO_FILE)
    start_index, end_index = round(start_s * RATE_HZ), round(end_s * RATE_HZ)
    assert samples[start_index:end_index].std() > 5 * samples[:start_index].std()


@pytest.mark.parametrize("line", ["CPT Gear up.", "CPT: Gear up. # MISTAKE: no movement"])
def test_invalid_script_line_is_rejected(line):
    with pytest.raises(ValueError, match="Gear up"):
        parse_step(line)
