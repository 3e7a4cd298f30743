"""Shuffle real clips with fragments of other clips, and count the words that land in the wrong clip."""

import argparse
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from app.debrief.verdicts.single_utterance import match_utterance
from app.scenarios import load_scenario
from app.speech.evaluation.word_errors import align_words, score_transcripts, tokenise_for_scoring
from benchmarks import speech_comparison as comparison
from tests.support.synthetic.audio import RATE_HZ
from tests.support.synthetic.clips import Clip, ClipSpan, concatenate_clips, load_pilot_clips

FRAGMENT_COUNT = 10
FRAGMENT_RANGE_S = (0.25, 0.5)


def cut_fragment(clip: Clip, rng: random.Random) -> Clip:
    """Return a short part of `clip` around a loud sample. Its `text` is that of the whole clip."""
    sample_count = round(rng.uniform(*FRAGMENT_RANGE_S) * RATE_HZ)
    loud_indices = np.flatnonzero(np.abs(clip.samples) > 0.4 * np.abs(clip.samples).max())
    start_index = max(int(rng.choice(loud_indices)) - sample_count // 2, 0)
    return Clip("fragment", clip.text, clip.samples[start_index : start_index + sample_count])


def iter_moved_words(clips: Sequence[ClipSpan], texts: Sequence[str]) -> Iterator[str]:
    """Yield each word inserted at one end of a clip that is the adjacent word of the neighbouring clip."""
    for (first, first_text), (second, second_text) in pairwise(zip(clips, texts, strict=True)):
        for clip, text, neighbour, step in ((first, first_text, second, -1), (second, second_text, first, 1)):
            inserted_words = []
            for reference_word, word in align_words(clip.text, text)[::step]:
                if reference_word is not None:
                    break
                inserted_words.append(word)
            if tokenise_for_scoring(neighbour.text)[::-step][0] in inserted_words:
                yield f"“{clip.text}” beside “{neighbour.text}” became “{text}”"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pilots", nargs="*", default=["p1", "p2", "p4", "p6"])
    parser.add_argument("--seed", type=int, default=1)
    options, scenario = parser.parse_args(), load_scenario("busan")
    for pilot in options.pilots:
        rng, source_clips = random.Random(options.seed), load_pilot_clips(pilot)
        source_clips += [cut_fragment(clip, rng) for clip in rng.sample(source_clips, FRAGMENT_COUNT)]
        rng.shuffle(source_clips)
        samples, clips = concatenate_clips(source_clips)
        utterances = comparison.transcribe_with_crosscheck(samples, scenario).utterances
        texts = comparison.split_text_by_clip(clips, utterances)
        pairs = [(clip.text, text) for clip, text in zip(clips, texts, strict=True) if clip.speaker == pilot]
        errors = score_transcripts(*zip(*pairs, strict=True))
        moved_words = list(iter_moved_words(clips, texts))
        credited_fragments = [
            f"a fragment of “{clip.text}” became “{utterance.text}”"
            for clip in clips
            for utterance in utterances
            if clip.speaker == "fragment"
            and clip.start_s - 1 < utterance.start_s < clip.end_s
            and (call := match_utterance(utterance, scenario))
            and call.outcome == "made"
        ]
        print(
            f"{pilot}: {comparison.format_errors(errors)}, moved words: {len(moved_words)}, "
            f"fragments credited as a call: {len(credited_fragments)} of {FRAGMENT_COUNT}",
            *moved_words,
            *credited_fragments,
            sep="\n    ",
            flush=True,
        )


if __name__ == "__main__":
    main()
