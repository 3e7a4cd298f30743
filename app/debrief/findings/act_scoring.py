"""Score the free speech of a transcript with the sentence model. This is too slow for a web request."""

import logging
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from app.conversation.acts.classifier import ActClassifier, fit_weights, hash_training_inputs
from app.conversation.acts.lookup import ActScores, hash_key, needs_scores
from app.conversation.sentences import split_sentences
from app.core.utterance import Utterance
from app.settings import get_settings
from app.speech.whisper.hub import fetch_hub_file, has_hub_file

MODEL_FILE, TOKENIZER_FILE = "onnx/model.onnx", "tokenizer.json"

logger = logging.getLogger(__name__)


def compute_act_scores(
    utterances: Iterable[Utterance], known_scores: ActScores | None = None
) -> ActScores | None:
    """Return the scores of the free speech in `utterances`, reusing `known_scores`.

    Return None if the model is needed and cannot be loaded.
    """
    known_scores = known_scores or {}
    keys = {
        hash_key(sentence.key): sentence.key
        for sentence in split_sentences(utterances)
        if needs_scores(sentence)
    }
    scores = {digest: known_scores[digest] for digest in keys if digest in known_scores}
    if new_keys := [key for digest, key in keys.items() if digest not in known_scores]:
        model_name = get_settings().sentence_model
        try:
            classifier = _load_classifier(model_name)
        except Exception as error:  # the hub client, tokenizers and onnxruntime share no exception base
            logger.warning("The sentence model %s could not be loaded: %s", model_name, error)
            return None
        scores |= {hash_key(key): value for key, value in classifier.score_sentences(new_keys).items()}
    return scores


@cache
def _load_classifier(model_name: str) -> ActClassifier:
    """Load the model, and the weights fitted for it, which are cached in the model directory."""
    from app.conversation.acts.encoder import SentenceEncoder

    encode = SentenceEncoder(
        _locate_file(model_name, MODEL_FILE), _locate_file(model_name, TOKENIZER_FILE)
    ).encode_sentences
    path = get_settings().model_dir / f"speech-acts-{hash_training_inputs(model_name)[:16]}.npy"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            partial_path = path.with_suffix(".partial.npy")
            np.save(partial_path, fit_weights(encode))
            partial_path.replace(path)
    return ActClassifier(encode, np.load(path))


def _locate_file(model_name: str, file_name: str) -> Path:
    """Return the path of `file_name` in `model_name`, which is a directory or a hub repository."""
    from huggingface_hub import try_to_load_from_cache

    if Path(model_name).is_dir() or Path(model_name).is_absolute():
        return Path(model_name, file_name).resolve(strict=True)
    if isinstance(cached_path := try_to_load_from_cache(model_name, file_name), str):
        return Path(cached_path)
    if not has_hub_file(model_name, file_name):
        raise FileNotFoundError(f"The repository {model_name} has no {file_name}.")
    return fetch_hub_file(model_name, file_name)
