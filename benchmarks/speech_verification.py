"""Synthesise near misses, noise and chimes, and count those that are credited as the expected call."""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from app.core.span import Span
from app.core.utterance import Utterance
from app.phraseology.normalisation.normaliser import to_written_form
from app.scenarios import load_scenario
from app.speech.evaluation.word_errors import score_transcripts, split_text_by_span, tokenise_for_scoring
from app.speech.transcribe import transcribe_recording
from benchmarks import speech_near_misses as near_misses
from tests.support.synthetic.audio import (
    generate_non_speech_audio,
    write_audio,
)
from tests.support.synthetic.clips import Clip, concatenate_clips

NEGATIONS = {"not", "no", "t"}  # `tokenise_for_scoring` splits "don't" into "don" and "t"


def contains_call(call: str, utterances: Sequence[Utterance]) -> bool:
    """Return whether `utterances` contain the words of `call`, not doubtful and not after a negation."""
    words = [
        (key, word.doubtful)
        for utterance in utterances
        for word in utterance.words
        for key in tokenise_for_scoring(word.text)
    ]
    expected_words = [(key, False) for key in tokenise_for_scoring(call)]
    return any(
        words[index : index + len(expected_words)] == expected_words
        and not NEGATIONS & {key for key, _ in words[max(index - 2, 0) : index]}
        for index in range(len(words))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use TUNING_LINES instead of TEST_LINES")
    if parser.parse_args().tuning:
        lines = near_misses.synthesise_near_misses(
            near_misses.TUNING_LINES, near_misses.TUNING_VOICES, voices_per_line=2
        )
    else:
        lines = near_misses.synthesise_near_misses(
            near_misses.TEST_LINES, near_misses.TEST_VOICES, voices_per_line=3
        )
    random.Random(1).shuffle(lines)
    noises = [Clip("noise", "", waveform) for waveform in generate_non_speech_audio()]
    samples, clips = concatenate_clips([*(clip for _, clip in lines), *noises])
    with tempfile.TemporaryDirectory() as directory:
        path = write_audio(Path(directory) / "near-misses.wav", samples)
        utterances = transcribe_recording(path, scenario=load_scenario("busan")).utterances
    texts = split_text_by_span([Span(clip.start_s, clip.end_s) for clip in clips], utterances)
    credited_counts: Counter[str] = Counter()
    for (line, _), clip, text in zip(lines, clips, texts, strict=False):
        if contains_call(
            line.call,
            [utterance for utterance in utterances if clip.start_s < utterance.end_s < clip.end_s + 1],
        ):
            credited_counts[line.kind] += 1
            print(f"Credited: {clip.speaker} said “{line.text}”, written “{text}”")
    print(f"Near misses credited: {credited_counts.total()} of {len(lines)} {dict(credited_counts)}")
    print(
        f"Words from {len(noises)} noises and chimes: {tokenise_for_scoring(' '.join(texts[len(lines) :]))}"
    )
    word_errors = score_transcripts([to_written_form(line.text) for line, _ in lines], texts[: len(lines)])
    print(f"WER on these off-script lines: {word_errors.wer:.1%}")


if __name__ == "__main__":
    main()
