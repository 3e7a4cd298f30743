import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from app.core.span import Span
from app.core.utterance import Utterance, Word
from app.speech.evaluation.comparison import ReferenceTranscript, evaluate_systems
from app.speech.evaluation.word_errors import WordErrors, score_transcripts, split_text_by_span
from tests.support.cli import run_cli, run_cli_json
from tests.support.prerequisites import require_shared_data

TRANSCRIPTS_CSV = """speaker,reference,old,new
A,"Flaps 30, please",laps 30,flaps 30 please
A,Gear down,gear down,gear down now
B,Go around,,go around
B,Roger,roger,Roger.
"""
WORD_LISTS = st.lists(st.sampled_from(["flaps", "30", "gear", "down"]), max_size=6)


@pytest.fixture
def table_path(tmp_path):
    path = tmp_path / "heard.csv"
    path.write_text(TRANSCRIPTS_CSV, encoding="utf-8")
    return path


def test_the_published_row_is_reproduced():
    systems = run_cli_json("speech", "evaluate", require_shared_data("pilot-speech/published.csv"))["systems"]
    assert {system["name"]: round(100 * system["wer"], 1) for system in systems} == {
        "azure": 47.8,
        "large_v3": 36.7,
        "large_v3_lora": 23.3,
        "large_v3_lora_prompt": 18.2,
    }


def test_case_and_punctuation_are_not_errors_but_another_spelling_of_a_number_is():
    assert score_transcripts(["Roger,I'm ready."], ["roger i m READY"]).error_count == 0
    assert score_transcripts(["runway 18R"], ["runway one eight right"]) == WordErrors(
        1, 0, 2, reference_words=2
    )


def test_counts_are_pooled_before_they_are_divided():
    assert (
        score_transcripts(["check", "landing checklist complete"], ["jack", "landing checklist complete"]).wer
        == 0.25
    )


def test_words_recognised_in_silence_are_insertions():
    assert score_transcripts([""], ["thank you"]) == WordErrors(0, 0, 2, reference_words=0)


@given(WORD_LISTS, WORD_LISTS)
def test_errors_are_the_edit_distance_between_the_words(reference, hypothesis):
    errors = score_transcripts([" ".join(reference)], [" ".join(hypothesis)])
    assert errors.error_count == Levenshtein.distance(reference, hypothesis)
    assert errors.reference_words == len(reference) == len(hypothesis) + errors.deleted - errors.inserted


def test_a_word_hallucinated_in_a_pause_is_assigned_to_the_nearest_clip():
    words = (Word("flaps", 1, 2, 1.0), Word("down", 8, 8.5, 1.0), Word("gear", 10, 11, 1.0))
    assert split_text_by_span([Span(0, 3), Span(10, 12)], [Utterance(1, 11, "", words)]) == [
        "flaps",
        "down gear",
    ]


def test_the_report_has_error_counts_by_speaker_utterance_word_and_term(table_path):
    report = run_cli_json("speech", "evaluate", table_path)
    old_system, new_system = report["systems"]
    assert (
        old_system["substituted"],
        old_system["deleted"],
        old_system["inserted"],
        old_system["reference_words"],
    ) == (1, 3, 0, 8)
    assert {
        speaker: speaker_errors["wer"] for speaker, speaker_errors in old_system["by_speaker"].items()
    } == {"A": 2 / 5, "B": 2 / 3}
    assert [utterance["wer"] for utterance in old_system["utterances"]] == [2 / 3, 0, 1, 0]
    assert {"word": "flaps", "said": 1, "deleted": 0, "inserted": 0, "heard_as": {"laps": 1}} in old_system[
        "words"
    ]
    assert new_system["words"] == [{"word": "now", "said": 0, "deleted": 0, "inserted": 1, "heard_as": {}}]
    assert (old_system["aviation_terms"]["reference_words"], old_system["aviation_terms"]["wer"]) == (
        4,
        1 / 4,
    )
    assert (old_system["other_words"]["reference_words"], old_system["other_words"]["wer"]) == (4, 3 / 4)
    (comparison,) = report["comparisons"]
    assert [comparison[key] for key in ("system", "improved", "unchanged", "worse")] == ["new", 2, 1, 1]


def test_one_speaker_can_be_scored_and_listed(table_path):
    stdout = run_cli("speech", "evaluate", table_path, "--speaker", "B", "--utterances").stdout
    assert "Words said: 3." in stdout
    assert "B: Go around" in stdout
    assert "Flaps" not in stdout


def test_one_improved_utterance_is_not_a_significant_gain_but_twenty_are():
    def compute_interval(corrected_count):
        hypotheses = {
            "old": ["laps 30"] * 40,
            "new": ["flaps 30"] * corrected_count + ["laps 30"] * (40 - corrected_count),
        }
        return (
            evaluate_systems([ReferenceTranscript("A", "flaps 30")] * 40, hypotheses, ())
            .comparisons[0]
            .wer_change_interval
        )

    assert compute_interval(1)[1] == 0
    assert compute_interval(20)[0] < -0.25 < compute_interval(20)[1] < 0


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (TRANSCRIPTS_CSV, ["--speaker", "C"], "no speaker 'C'. Choose from: A, B"),
        (TRANSCRIPTS_CSV, ["--model", "openai/whisper-tiny.en"], "holds transcripts, not sound"),
        (TRANSCRIPTS_CSV + "B,Roger, Captain,roger,roger\n", [], "more cells than headings in row 6"),
        ("speaker,reference\nA,Roger\n", [], "needs a column for each system"),
    ],
)
def test_a_table_that_cannot_be_scored_is_rejected_with_the_cause(table_path, text, options, cause):
    table_path.write_text(text, encoding="utf-8")
    result = run_cli("speech", "evaluate", table_path, *options)
    assert result.returncode == 2
    assert cause in result.stderr
