"""Memoise the decoder's predictions for the alternative transcripts of one window."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from app.core.span import Span
from app.speech.recognition.prompt import PromptContext
from app.speech.whisper.decoder import DecoderInput, DecoderOutput, EncoderOutput
from app.speech.whisper.model import FRAME_S, Whisper

type Tokens = tuple[int, ...]
_MAX_DRAFT_TOKENS = 6
_MAX_MATCH_TOKENS = 4


@dataclass(frozen=True, eq=False)
class Prediction:
    """The decoder's prediction of the token that follows a prefix."""

    cache_indices: tuple[int, ...]
    log_probabilities: np.ndarray
    alignment_weights: np.ndarray  # per frame
    clip_weights: np.ndarray  # the fraction of the alignment weight on each clip


class TokenTree:
    """Maps each evaluated prefix of a transcript to its `Prediction`."""

    def __init__(
        self,
        model: Whisper,
        encoder_output: EncoderOutput,
        spans: Sequence[Span],
        prompt_context: PromptContext,
    ) -> None:
        self.model, self.spans = model, spans
        self.frame_slices = [
            slice(round(span.start_s / FRAME_S), round(span.end_s / FRAME_S)) for span in spans
        ]
        self.durations_s = np.array([span.duration_s for span in spans])
        self._phrases = prompt_context.phrase_tokens
        self._cache = model.decoder.create_cache(encoder_output)
        self._predictions: dict[Tokens, Prediction] = {}
        prefix_tokens = model.build_prefix_tokens(prompt_context.prompt_tokens)
        self.prefix_length = len(prefix_tokens)
        (output,) = model.decoder.decode_tokens(self._cache, [DecoderInput(prefix_tokens)])
        self._store_predictions([((), output, self.prefix_length - 1)])

    def __getitem__(self, prefix: Tokens) -> Prediction:
        return self._predictions[prefix]

    def evaluate(self, prefixes: Iterable[Tokens], *, speculate: bool = False) -> None:
        """Compute the missing predictions for `prefixes` and their ancestors, in one forward pass.

        Several tokens cost little more than one, so with `speculate` the continuation of a known phrase is
        evaluated too. This changes no prediction.
        """
        texts = [prefix for prefix in dict.fromkeys(prefixes) if prefix not in self._predictions]
        if not texts:
            return
        if speculate:
            texts = [text + self._build_draft(text) for text in texts]
        known_prefixes = [self._find_known_prefix(text) for text in texts]
        outputs = self.model.decoder.decode_tokens(
            self._cache,
            [
                DecoderInput(text[len(prefix) :], self[prefix].cache_indices)
                for text, prefix in zip(texts, known_prefixes, strict=True)
            ],
        )
        self._store_predictions(
            [
                (text[: len(prefix) + row + 1], output, row)
                for text, prefix, output in zip(texts, known_prefixes, outputs, strict=True)
                for row in range(len(text) - len(prefix))
            ]
        )

    def list_log_probabilities(self, tokens: Tokens) -> list[float]:
        return [float(self[tokens[:index]].log_probabilities[token]) for index, token in enumerate(tokens)]

    def _find_known_prefix(self, tokens: Tokens) -> Tokens:
        while tokens not in self._predictions:
            tokens = tokens[:-1]
        return tokens

    def _store_predictions(self, rows: Sequence[tuple[Tokens, DecoderOutput, int]]) -> None:
        log_probabilities = self.model.compute_log_probabilities(
            np.array([output.hidden_states[row] for _, output, row in rows])
        )
        for (prefix, output, row), row_log_probabilities in zip(rows, log_probabilities, strict=True):
            weights = output.alignment_weights[row]
            clip_weights = np.array([weights[frames].sum() + 1e-9 for frames in self.frame_slices])
            self._predictions[prefix] = Prediction(
                output.cache_indices[: self.prefix_length + len(prefix)],
                row_log_probabilities,
                weights,
                clip_weights / clip_weights.sum(),
            )

    def _build_draft(self, tokens: Tokens) -> Tokens:
        for length in range(min(len(tokens), _MAX_MATCH_TOKENS), 0, -1):
            suffix = list(tokens[-length:])
            for phrase in self._phrases:
                for end_index in range(length, len(phrase)):
                    if (
                        phrase[end_index - 1] == suffix[-1]
                        and phrase[end_index - length : end_index] == suffix
                    ):
                        return tuple(phrase[end_index : end_index + _MAX_DRAFT_TOKENS])
        return ()
