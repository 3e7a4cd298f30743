from tests.support.call_labels import CALLS
from tests.support.prerequisites import require_shared_data
from tests.support.verdict_windows import build_reference_transcript, iter_verdict_windows


def test_the_real_pilots_reference_transcripts_are_credited_with_their_calls_and_no_others():
    require_shared_data("pilot-speech")
    verdict_windows = [
        window
        for pilot in ("p1", "p4")
        for window in iter_verdict_windows(pilot, *build_reference_transcript(pilot))
    ]
    assert sum(window.contains_call for window in verdict_windows if window.item in CALLS) > 60
    assert [window for window in verdict_windows if window.is_credited != window.contains_call] == []
