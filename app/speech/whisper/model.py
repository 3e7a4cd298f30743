"""A loaded Whisper model: its encoder, decoder and vocabulary."""

import json
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import psutil
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Vocabulary

from app.core.errors import InvalidInputError
from app.core.progress import Progress
from app.speech.audio.decoding import Samples
from app.speech.transcript import ignore_progress
from app.speech.whisper import encoder
from app.speech.whisper.decoder import Decoder, EncoderOutput
from app.speech.whisper.model_cache import resolve_model_directory
from app.speech.whisper.weights import WeightReader

FRAME_S = 0.02
MAX_PROMPT_TOKENS = 223
_ENGLISH_END_TOKEN = 50256  # in the English-only models, which use GPT-2's vocabulary
_load_lock = threading.Lock()


def load_whisper_model(name: str, progress: Progress = ignore_progress) -> Whisper:
    """Load the model `name`. The most recently loaded model is cached per process."""
    with _load_lock:
        return _load_from_directory(resolve_model_directory(name, progress))


@lru_cache(maxsize=1)
def _load_from_directory(model_directory: Path) -> Whisper:
    if not (model_directory / "tokenizer.json").is_file():
        raise InvalidInputError(
            f"The speech model in {model_directory} has no tokenizer.json. Copy it from the original model."
        )
    try:
        return Whisper(model_directory)
    except (RuntimeError, ValueError, KeyError) as error:
        raise InvalidInputError(
            f"The speech model in {model_directory} cannot be loaded ({error}). "
            "Delete that folder or choose another."
        ) from error


def load_tokenizer(model_directory: Path) -> Tokenizer:
    vocabulary = Vocabulary.from_file(str(model_directory / "tokenizer.json"))
    is_multilingual = vocabulary.token_to_id("<|endoftext|>") != _ENGLISH_END_TOKEN
    return Tokenizer(vocabulary, is_multilingual, "transcribe", "en")


class Whisper:
    def __init__(self, model_directory: Path) -> None:
        thread_count, weights = (
            psutil.cpu_count(logical=False) or 1,
            WeightReader(model_directory / "model.bin"),
        )
        self._encoder = encoder.create_gpu_encoder(model_directory) or encoder.create_cpu_encoder(
            weights, thread_count
        )
        self._feature_extractor = FeatureExtractor(
            feature_size=weights.read_floats("encoder/conv1/weight").shape[1]
        )
        self._tokenizer = load_tokenizer(model_directory)
        self.end_token = self._tokenizer.eot
        alignment_heads = json.loads((model_directory / "config.json").read_text(encoding="utf-8"))[
            "alignment_heads"
        ]
        self.decoder = Decoder(weights, alignment_heads, thread_count)
        self._suppressed_tokens = list(self._tokenizer.non_speech_tokens)

    def encode_audio(self, samples: Samples) -> EncoderOutput:
        """Encode at most the first 30 s of `samples`."""
        features, frame_count = encoder.extract_features(self._feature_extractor, samples)
        frame_indices = encoder.select_frame_indices(frame_count)
        return self.decoder.build_encoder_output(
            self._encoder(features, frame_indices), frame_count, encoder.compute_attention_bias(frame_indices)
        )

    def build_prefix_tokens(self, prompt: Sequence[int] = ()) -> list[int]:
        """Return the tokens that precede a transcript, including `prompt`."""
        context_tokens = [self._tokenizer.sot_prev, *prompt] if prompt else []
        return [*context_tokens, *self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]

    def compute_log_probabilities(self, hidden_states: np.ndarray) -> np.ndarray:
        """Return log probabilities over the speech tokens and the end token.

        A model that was adapted with timestamps ends its text with one, so those count as the end token.
        """
        all_logits = self.decoder.compute_logits(hidden_states)
        logits = all_logits[:, : self.end_token + 1]
        timestamp_logits = all_logits[:, self._tokenizer.timestamp_begin :]
        logits[:, -1] = np.logaddexp(logits[:, -1], np.logaddexp.reduce(timestamp_logits, axis=1))
        logits[:, self._suppressed_tokens] = -np.inf
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))

    def compute_no_speech_probability(self, hidden_state: np.ndarray) -> float:
        """Return the no-speech probability from `hidden_state`, the state of a transcript's first token."""
        (logits,) = self.decoder.compute_logits(hidden_state[None])
        exp_logits = np.exp(logits - logits.max())
        return float(exp_logits[self._tokenizer.no_speech] / exp_logits.sum())

    def tokenise(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}") if text else []

    def detokenise(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(list(tokens))

    def is_punctuation(self, token: int) -> bool:
        return not any(map(str.isalnum, self.detokenise([token])))

    def starts_word(self, token: int) -> bool:
        return self.detokenise([token]).startswith(" ")
