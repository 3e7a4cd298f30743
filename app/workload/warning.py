"""Predict high load 30 s in advance, and evaluate whether to enable that warning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from app.core.signal import FloatArray
from app.workload.model import EarlyWarning
from app.workload.numerics import logit

HORIZON_STEPS = 3  # steps of 10 s
MIN_PEOPLE = 5  # people with both high and non-high windows
BOOTSTRAP_SAMPLE_COUNT = 2000

ScoreSeries = Sequence[float | None]


@dataclass(frozen=True)
class WarningEvaluation:
    """Leave-one-person-out F1 for predicting high load 30 s in advance."""

    people: int
    windows: int
    f1: float
    unchanged_f1: float  # F1 of the persistence baseline, which predicts no change
    gain_interval: tuple[float, float]  # 95% bootstrap interval, resampled by person
    warnings: int
    warnings_right: int
    onsets: int  # non-high windows that were high 30 s later

    @property
    def beats_baseline(self) -> bool:
        return self.gain_interval[0] > 0


def _build_inputs(previous_scores: FloatArray, current_scores: FloatArray, high_from: float) -> FloatArray:
    return np.column_stack(
        [logit(current_scores) - logit(np.array(high_from)), logit(current_scores) - logit(previous_scores)]
    )


def _predict_log_odds(warning: EarlyWarning, inputs: FloatArray) -> FloatArray:
    return inputs @ (warning.per_excess, warning.per_rise) + warning.bias


def should_warn(warning: EarlyWarning, previous_score: float, current_score: float, high_from: float) -> bool:
    return bool(
        _predict_log_odds(
            warning, _build_inputs(np.array([previous_score]), np.array([current_score]), high_from)
        )[0]
        > 0
    )


def _build_samples(score_series: Sequence[ScoreSeries], high_from: float) -> FloatArray:
    """Return one row per window: the two inputs, and whether the load was high 30 s later."""
    score_arrays = [np.array(scores, dtype=float) for scores in (*score_series, [])]
    triples = np.vstack(
        [
            np.column_stack(
                [scores[: -HORIZON_STEPS - 1], scores[1:-HORIZON_STEPS], scores[HORIZON_STEPS + 1 :]]
            )
            for scores in score_arrays
        ]
    )
    previous_scores, current_scores, future_scores = triples[np.isfinite(triples).all(axis=1)].T
    return np.column_stack(
        [_build_inputs(previous_scores, current_scores, high_from), future_scores >= high_from]
    )


def _fit_warning(samples: FloatArray) -> EarlyWarning:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression().fit(samples[:, :2], samples[:, 2])
    per_excess, per_rise = model.coef_[0].tolist()
    return EarlyWarning(per_excess, per_rise, float(model.intercept_[0]))


def _compute_f1(counts: np.ndarray) -> FloatArray:
    # Annotated separately, because mypy takes minutes to resolve the overloads of the nested expression.
    denominators: FloatArray = counts[..., 1:3].sum(axis=-1)
    true_positive_counts: FloatArray = counts[..., 0]
    return 2 * true_positive_counts / denominators.clip(min=1)


def evaluate_warning(
    scores_by_person: Mapping[str, Sequence[ScoreSeries]], high_from: float
) -> tuple[EarlyWarning | None, WarningEvaluation | None]:
    """Fit and evaluate a warning on `scores_by_person`.

    The warning is None unless it beats the persistence baseline. With fewer than MIN_PEOPLE eligible people,
    the evaluation is None too.
    """
    samples_by_person = [
        _build_samples(score_series, high_from) for score_series in scores_by_person.values()
    ]
    samples_by_person = [person_samples for person_samples in samples_by_person if len(person_samples)]
    if (
        sum(0 < person_samples[:, 2].sum() < len(person_samples) for person_samples in samples_by_person)
        < MIN_PEOPLE
    ):
        return None, None
    warning_counts, baseline_counts, onset_counts = [], [], []
    for person_index, person_samples in enumerate(samples_by_person):
        warning = _fit_warning(
            np.vstack(samples_by_person[:person_index] + samples_by_person[person_index + 1 :])
        )
        is_high_now, is_high_later = person_samples[:, 0] >= 0, person_samples[:, 2] == 1
        is_warned = ~is_high_now & (_predict_log_odds(warning, person_samples[:, :2]) > 0)
        warning_counts.append(
            [
                ((is_high_now | is_warned) & is_high_later).sum(),
                (is_high_now | is_warned).sum(),
                is_high_later.sum(),
            ]
        )
        baseline_counts.append([(is_high_now & is_high_later).sum(), is_high_now.sum(), is_high_later.sum()])
        onset_counts.append(
            [is_warned.sum(), (is_warned & is_high_later).sum(), (~is_high_now & is_high_later).sum()]
        )
    bootstrap_counts = np.random.default_rng(0).multinomial(
        len(samples_by_person), [1 / len(samples_by_person)] * len(samples_by_person), BOOTSTRAP_SAMPLE_COUNT
    )
    lower_bound, upper_bound = np.percentile(
        _compute_f1(bootstrap_counts @ np.array(warning_counts))
        - _compute_f1(bootstrap_counts @ np.array(baseline_counts)),
        (2.5, 97.5),
    )
    f1, unchanged_f1 = (
        float(_compute_f1(np.sum(counts, axis=0))) for counts in (warning_counts, baseline_counts)
    )
    warning_count, correct_count, onset_count = np.sum(onset_counts, axis=0).tolist()
    evaluation = WarningEvaluation(
        len(samples_by_person),
        sum(map(len, samples_by_person)),
        f1,
        unchanged_f1,
        (float(lower_bound), float(upper_bound)),
        warning_count,
        correct_count,
        onset_count,
    )
    return _fit_warning(np.vstack(samples_by_person)) if evaluation.beats_baseline else None, evaluation
