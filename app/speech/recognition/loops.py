"""Detect that the decoder repeats itself instead of following the audio."""

import re
from math import ceil

import numpy as np

from app.speech.recognition.token_tree import Tokens, TokenTree
from app.speech.whisper.model import FRAME_S

_CHARACTER_RUN_PATTERN = re.compile(r"(\S)\1{5}")
# (repetitions, tokens): the minima of a suspected loop, and those of a certain one.
_SUSPECTED_LOOP, _CERTAIN_LOOPS = (3, 6), ((4, 20), (7, 7))
_MIN_TOKEN_DURATION_S = 0.07


def ends_in_loop(tree: TokenTree, tokens: Tokens) -> bool:
    """Return whether `tokens` end in a run of one character, or in repetitions too fast for the audio.

    A call that is really repeated, such as "mayday, mayday, mayday", moves the cross-attention forward.
    """
    if _CHARACTER_RUN_PATTERN.search(tree.model.detokenise(tokens[-6:])):
        return True
    if any(_count_repeating_tokens(tokens, *minima) for minima in _CERTAIN_LOOPS):
        return True
    if not (token_count := _count_repeating_tokens(tokens, *_SUSPECTED_LOOP)):
        return False
    peak_frames = [
        tree[tokens[:index]].alignment_weights.argmax()
        for index in range(len(tokens) - token_count, len(tokens))
    ]
    return bool(np.ptp(peak_frames) * FRAME_S < token_count * _MIN_TOKEN_DURATION_S)


def _count_repeating_tokens(tokens: Tokens, min_repetition_count: int, min_token_count: int) -> int:
    """Return the length of the shortest suffix of `tokens` that repeats one sequence, or 0."""
    for period in range(1, len(tokens) // min_repetition_count + 1):
        repetition_count = max(min_repetition_count, ceil(min_token_count / period))
        if tokens[-period * repetition_count :] == tokens[-period:] * repetition_count:
            return period * repetition_count
    return 0
