"""Joining lines."""

from app.core.utterance import Utterance, Word
from app.speech.lines import join_lines


def test_a_join_with_a_wordless_line_keeps_the_word_times():
    words = (Word("Gear", 5, 5.4, 0.9), Word("down.", 5.4, 6, 0.9))
    joined_line = join_lines([Utterance(0, 4, "", unintelligible=True), Utterance(5, 6, "Gear down.", words)])
    assert (joined_line.words, joined_line.unintelligible) == (words, True)
