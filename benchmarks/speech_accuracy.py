"""Measure word error rate, doubtful calls and onset timing on each real pilot's concatenated clips.

Stock faster-whisper is scored beside Crosscheck, over the whole text.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from app.core.utterance import Utterance
from app.debrief.verdicts.single_utterance import match_utterance
from app.scenarios import Scenario, load_scenario
from app.speech.evaluation.word_errors import score_transcripts
from app.speech.transcript import Transcript
from benchmarks import speech_comparison as comparison
from tests.support.speech_onsets import (
    compute_frame_power,
    compute_start_errors_s,
)
from tests.support.synthetic.audio import (
    Samples,
    apply_intercom_filter,
    generate_cockpit_noise,
)
from tests.support.synthetic.clips import ClipSpan, concatenate_clips, load_pilot_clips


def add_cockpit_noise(samples: Samples, snr_db: float) -> Samples:
    power, speech_mask = compute_frame_power(samples)
    rms = float(np.sqrt(power[speech_mask].mean() / 10 ** (snr_db / 10)))
    return samples + generate_cockpit_noise(len(samples), rms=rms, seed=0)


def find_correct_calls(
    clips: Sequence[ClipSpan], utterances: Sequence[Utterance], scenario: Scenario
) -> list[Utterance]:
    """Return the `utterances` that match a call and agree with their clip's reference text."""
    calls = []
    for clip in clips:
        for utterance in utterances:
            is_in_clip = clip.start_s <= (utterance.start_s + utterance.end_s) / 2 <= clip.end_s
            call = match_utterance(Utterance(0, 1, utterance.text), scenario) if is_in_clip else None
            if (
                call
                and call.outcome == "made"
                and score_transcripts([utterance.text], [clip.text]).substituted <= 1
            ):
                calls.append(utterance)
    return calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pilots", nargs="*", default=["p1", "p2", "p4", "p6"])
    parser.add_argument("--snr-db", type=float, help="add cockpit noise at this signal-to-noise ratio")
    parser.add_argument("--intercom", action="store_true", help="add echo, and narrow the band")
    parser.add_argument("--no-stock", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each clip that differs or is doubted")
    parser.add_argument("--keep", type=Path, help="output directory for `call_verdicts --cache`")
    options = parser.parse_args()
    scenario = load_scenario("busan")
    reference_texts, recognised_texts, calls, errors_s = [], [], [], []
    for pilot in options.pilots:
        clean_samples, clips = concatenate_clips(load_pilot_clips(pilot))
        samples = (
            clean_samples if options.snr_db is None else add_cockpit_noise(clean_samples, options.snr_db)
        )
        samples = apply_intercom_filter(samples) if options.intercom else samples
        transcript = comparison.transcribe_with_crosscheck(samples, scenario)
        utterances = transcript.utterances
        if options.keep:
            (options.keep / f"{pilot}.json").write_bytes(TypeAdapter(Transcript).dump_json(transcript))
        texts = comparison.split_text_by_clip(clips, utterances)
        reference_texts += [clip.text for clip in clips]
        recognised_texts += texts
        calls += find_correct_calls(clips, utterances, scenario)
        errors_s += compute_start_errors_s(clean_samples, clips, utterances)
        clip_errors = score_transcripts(reference_texts[-len(clips) :], texts)
        whole_errors = comparison.score_whole_text(clips, " ".join(texts))
        print(f"{pilot}: Crosscheck {comparison.format_errors(whole_errors)}, by clip {clip_errors.wer:.1%}")
        if not options.no_stock:
            stock_errors = comparison.score_stock(samples, clips, scenario)
            print(f"{pilot}: stock      {comparison.format_errors(stock_errors)}", flush=True)
        if options.show:
            print_differences(clips, texts, utterances)
    total, doubtful_count = (
        score_transcripts(reference_texts, recognised_texts),
        sum(call.doubtful for call in calls),
    )
    print(f"All: WER {total.wer:.1%} {total}")
    print(
        f"Correct calls marked doubtful: {doubtful_count} of {len(calls)} ({doubtful_count / len(calls):.1%})"
    )
    print(f"Starts within 0.3 s: {sum(error <= 0.3 for error in errors_s)} of {len(errors_s)} clips")


def print_differences(
    clips: Sequence[ClipSpan], texts: Sequence[str], utterances: Sequence[Utterance]
) -> None:
    for clip, text in zip(clips, texts, strict=True):
        words = [
            word
            for utterance in utterances
            if clip.start_s < utterance.end_s < clip.end_s + 1
            for word in utterance.words
        ]
        doubtful_words = [word.text for word in words if word.doubtful]
        if doubtful_words or score_transcripts([clip.text], [text]).error_count:
            print(f"    {clip.text} | {text} | {' '.join(doubtful_words)}")


if __name__ == "__main__":
    main()
