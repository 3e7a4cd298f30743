"""Convert labelled spans to training examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.core.errors import InvalidInputError
from app.core.span import Span
from app.physio.features import EEG_WINDOW_S, WINDOW_S, clip_to_recording, split_into_windows
from app.physio.result import LoadLevel
from app.workload.model import build_input_array, load_default_model
from app.workload.training.trainer import LOAD_TARGETS, TrainingExample
from app.workload.windows import FEATURES_BY_SIGNAL, FeatureExtractor

CLUSTERED_NOTE = (
    "These labels are clusters of the same signals that the models read, so high accuracy proves little. "
    "Judge them by NASA-TLX."
)
KINDS_BY_SIGNAL = {"heart": ("ecg", "rr", "hr", "ppg"), "skin": ("gsr",), "eeg": ("eeg",), "task": ()}


@dataclass(frozen=True)
class LabelledSpan:
    span: Span
    label: LoadLevel
    tlx: float | None = None


def validate_signal_names(signals: Sequence[str]) -> None:
    if unknown_signals := [signal for signal in signals if signal not in KINDS_BY_SIGNAL]:
        raise InvalidInputError(
            f"There is no signal '{unknown_signals[0]}'. Choose from: {', '.join(KINDS_BY_SIGNAL)}."
        )
    if not set(signals) - {"task"}:
        raise InvalidInputError("Choose at least one of the signals heart, skin and eeg.")


def select_window_s(kinds: set[str]) -> int:
    return EEG_WINDOW_S if kinds == {"eeg"} else WINDOW_S


def extract_examples(
    person: str, extractor: FeatureExtractor, labelled_span: LabelledSpan, window_s: float, step_count: int
) -> list[TrainingExample]:
    recorded_span = Span(
        labelled_span.span.start_s,
        max(labelled_span.span.start_s, extractor.traces.span.end_s + window_s / 2),
    )
    span = min(labelled_span.span, recorded_span)
    return [
        TrainingExample(
            person,
            extractor.extract_inputs(window, step_count),
            labelled_span.label,
            labelled_span.tlx,
            extractor,
        )
        for window in split_into_windows(clip_to_recording(span, extractor.traces, window_s), window_s)
    ]


def relabel_by_cluster(examples: Sequence[TrainingExample]) -> list[TrainingExample]:
    """Relabel `examples` with three k-means clusters, ranked by the default model's mean score."""
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import scale

    predictions = load_default_model().score_rows([example.inputs for example in examples], explain=False)
    usable_examples = [
        example for example, prediction in zip(examples, predictions, strict=True) if prediction
    ]
    feature_names = [
        name
        for signal in FEATURES_BY_SIGNAL.values()
        for name in signal
        if any(name in example.inputs for example in usable_examples)
    ]
    values = build_input_array([example.inputs for example in usable_examples], feature_names, 1).reshape(
        len(usable_examples), len(feature_names)
    )
    if not usable_examples or len(np.unique(values, axis=0)) < 2 * len(LOAD_TARGETS):
        raise InvalidInputError(
            "There are too few usable windows to cluster. Add more recordings, each with a baseline."
        )
    cluster_indices = KMeans(len(LOAD_TARGETS), n_init=10, random_state=0).fit_predict(scale(values))
    scores = np.array([prediction.score for prediction in predictions if prediction])
    ranks = np.argsort(
        np.argsort(
            [scores[cluster_indices == cluster_index].mean() for cluster_index in range(len(LOAD_TARGETS))]
        )
    )
    return [
        replace(example, label=list(LOAD_TARGETS)[ranks[cluster_index]])
        for example, cluster_index in zip(usable_examples, cluster_indices, strict=True)
    ]
