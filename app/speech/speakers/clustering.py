"""Cluster one source's segments by voice, without knowing the number of voices.

Segments are over-clustered, then two steps alternate: Viterbi decoding reassigns them, with a cost for each
change of voice, and clusters of one voice are merged. Scores and costs are cosine similarities.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.speech.speakers.segmentation import Segment

_MAX_LINKAGE_SEGMENTS = 3_000  # hierarchical clustering takes quadratic time and memory
_MAX_INITIAL_CLUSTERS = 24
_INITIAL_CLUSTER_S = 4.0
_MAX_ITERATIONS = 12
_HALF_RELIABILITY_S = 1.7  # two segments of this duration from one voice have a similarity of 0.5
_PRIOR_PAIR_WEIGHT = 0.5
_MERGE_SIMILARITY = 0.68
_SMALL_CLUSTER_TOLERANCE = 0.3  # lowers `_MERGE_SIMILARITY`, divided by the root of the duration in seconds
_MAX_COMPACTNESS = 1.05  # of the lower quartile of all clusters
_COMPACTNESS_TOLERANCE = 2.0  # raises it, divided by the number of segments
_MIN_REPETITIVE_S = 90.0  # less speech than this is too little to measure the usual compactness
_REPETITION_WEIGHT = 3.0
_MIN_VOICE_S = 1.0
_MIN_FIT = 0.62  # of the similarity that is expected of a segment and its own voice
_OUTLIER_COST_FACTOR = 3.0
_MIN_SINGLE_VOICE_COMPACTNESS = 0.8  # of the similarity that is expected between segments of one voice
_MAX_MIXED_SPEECH_S = 18.0  # of all voices; beyond it, low compactness is more often one variable voice
_CHANGE_COST_AFTER_SILENCE, _CHANGE_COST_AT_PAUSE, _CHANGE_COST_WITHOUT_PAUSE = 0.01, 0.035, 0.25


@dataclass(frozen=True, eq=False)
class Clustering:
    cluster_ids: np.ndarray  # of each segment, from 0
    is_outlier: np.ndarray  # of each segment: it resembles no cluster, and has the id of the nearest
    similarities: np.ndarray  # segment by cluster, with each segment left out of its own cluster
    durations_s: np.ndarray  # of each cluster
    is_mixed: np.ndarray  # of each cluster: it may be two voices with too little speech to be separated


def cluster_segments(segments: Sequence[Segment]) -> Clustering:
    """Cluster `segments`, of which there is at least one, in time order."""
    embeddings = np.array([segment.embedding for segment in segments])
    durations_s = np.array([segment.span.duration_s for segment in segments])
    change_costs = np.array([_compute_change_cost(segment) for segment in segments])
    cluster_ids = _initialise_clusters(embeddings, durations_s)
    for _ in range(_MAX_ITERATIONS):
        previous_ids = cluster_ids
        similarities = _compute_similarities(embeddings, durations_s, cluster_ids)
        cluster_durations_s = np.bincount(cluster_ids, durations_s)
        similarities[:, cluster_durations_s < min(_MIN_VOICE_S, cluster_durations_s.max())] = -np.inf
        cluster_ids = _renumber_clusters(_decode_viterbi(similarities, change_costs))
        cluster_ids = _merge_clusters(embeddings, durations_s, cluster_ids)
        if np.array_equal(cluster_ids, previous_ids):
            break
    similarities = _compute_similarities(embeddings, durations_s, cluster_ids)
    residuals = similarities - _MIN_FIT * _compute_expected_similarities(durations_s, cluster_ids)
    own_residuals = residuals[np.arange(len(segments)), cluster_ids]
    is_outlier = _decode_viterbi(
        np.column_stack([own_residuals, np.zeros(len(segments))]), _OUTLIER_COST_FACTOR * change_costs
    ).astype(bool)
    cluster_durations_s = np.bincount(cluster_ids, durations_s)
    within_similarities, prior_similarities = _compute_within_similarities(
        embeddings, durations_s, cluster_ids
    )
    is_mixed = (within_similarities < _MIN_SINGLE_VOICE_COMPACTNESS * prior_similarities) & (
        durations_s.sum() < _MAX_MIXED_SPEECH_S
    )
    return Clustering(cluster_ids, is_outlier, similarities, cluster_durations_s, is_mixed)


def _compute_change_cost(segment: Segment) -> float:
    if segment.pause_depth is None:
        return _CHANGE_COST_AFTER_SILENCE
    return float(np.interp(segment.pause_depth, (0, 1), (_CHANGE_COST_WITHOUT_PAUSE, _CHANGE_COST_AT_PAUSE)))


def _compute_reliabilities(durations_s: np.ndarray) -> np.ndarray:
    """Return the expected similarity of a segment of each of `durations_s` to its voice's true embedding."""
    return np.sqrt(durations_s / (durations_s + _HALF_RELIABILITY_S))


def _renumber_clusters(cluster_ids: np.ndarray) -> np.ndarray:
    return np.unique(cluster_ids, return_inverse=True)[1]


def _build_weights(durations_s: np.ndarray, cluster_ids: np.ndarray) -> np.ndarray:
    """Return the weight of each segment in each cluster."""
    return np.eye(cluster_ids.max() + 1)[cluster_ids] * durations_s[:, None]


def _initialise_clusters(embeddings: np.ndarray, durations_s: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(embeddings) == 1:
        return np.zeros(1, int)
    sample_indices = np.argsort(-durations_s, kind="stable")[:_MAX_LINKAGE_SEGMENTS]
    cluster_count = min(2 + int(durations_s.sum() / _INITIAL_CLUSTER_S), _MAX_INITIAL_CLUSTERS)
    sample_ids = fcluster(linkage(embeddings[sample_indices], "ward"), cluster_count, "maxclust") - 1
    centroids = _build_weights(durations_s[sample_indices], sample_ids).T @ embeddings[sample_indices]
    return _renumber_clusters((embeddings @ centroids.T / np.linalg.norm(centroids, axis=1)).argmax(axis=1))


def _compute_similarities(
    embeddings: np.ndarray, durations_s: np.ndarray, cluster_ids: np.ndarray
) -> np.ndarray:
    weights = _build_weights(durations_s, cluster_ids)
    sums = weights.T @ embeddings
    products = embeddings @ sums.T
    squared_norms = (sums**2).sum(axis=1) - 2 * weights * products + weights**2
    return (products - weights) / np.sqrt(np.maximum(squared_norms, 1e-3))


def _compute_expected_similarities(durations_s: np.ndarray, cluster_ids: np.ndarray) -> np.ndarray:
    weights = _build_weights(durations_s, cluster_ids)
    centroid_durations_s = np.maximum(weights.sum(axis=0) - weights, 1e-3)
    return _compute_reliabilities(durations_s)[:, None] * _compute_reliabilities(centroid_durations_s)


def _decode_viterbi(similarities: np.ndarray, change_costs: np.ndarray) -> np.ndarray:
    """Return the column indices that maximise the total similarity less the cost of each change."""
    scores = similarities.copy()
    for index in range(1, len(scores)):
        scores[index] += np.maximum(scores[index - 1], scores[index - 1].max() - change_costs[index])
    cluster_ids = scores.argmax(axis=1)
    for index, previous_index in pairwise(range(len(scores) - 1, -1, -1)):
        previous_scores = scores[previous_index]
        if previous_scores[cluster_ids[index]] >= previous_scores.max() - change_costs[index]:
            cluster_ids[previous_index] = cluster_ids[index]
    return cluster_ids


def _merge_clusters(embeddings: np.ndarray, durations_s: np.ndarray, cluster_ids: np.ndarray) -> np.ndarray:
    """Merge clusters whose segments are nearly as similar across them as within them."""
    while cluster_ids.max():
        centroids, effective_durations_s = _estimate_voices(embeddings, durations_s, cluster_ids)
        smaller_durations_s = np.minimum.outer(effective_durations_s, effective_durations_s)
        scores = np.triu(centroids @ centroids.T + _SMALL_CLUSTER_TOLERANCE / np.sqrt(smaller_durations_s), 1)
        if scores.max() < _MERGE_SIMILARITY:
            break
        kept_id, merged_id = np.unravel_index(scores.argmax(), scores.shape)
        cluster_ids = _renumber_clusters(np.where(cluster_ids == merged_id, kept_id, cluster_ids))
    return cluster_ids


def _compute_within_similarities(
    embeddings: np.ndarray, durations_s: np.ndarray, cluster_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean similarity between each cluster's segments, and the value expected of one voice."""
    weights = _build_weights(durations_s, cluster_ids)
    totals_s, self_products = weights.sum(axis=0), (weights**2).sum(axis=0)
    prior_similarities = (_compute_reliabilities(durations_s) @ weights / totals_s) ** 2
    pair_sums = ((weights.T @ embeddings) ** 2).sum(axis=1) - self_products
    within_similarities = (pair_sums + _PRIOR_PAIR_WEIGHT * prior_similarities) / (
        totals_s**2 - self_products + _PRIOR_PAIR_WEIGHT
    )
    return within_similarities, prior_similarities


def _estimate_voices(
    embeddings: np.ndarray, durations_s: np.ndarray, cluster_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's centroid, scaled by its internal similarity, and its effective duration.

    A cluster of one repeated call is more compact than a voice. That excess is not evidence of a voice, and
    the repetitions do not add to its effective duration.
    """
    weights = _build_weights(durations_s, cluster_ids)
    sums, totals_s, self_products = weights.T @ embeddings, weights.sum(axis=0), (weights**2).sum(axis=0)
    within_similarities, prior_similarities = _compute_within_similarities(
        embeddings, durations_s, cluster_ids
    )
    usual_compactness = np.quantile(
        within_similarities / prior_similarities, 0.25, weights=totals_s, method="inverted_cdf"
    )
    segment_counts = totals_s**2 / self_products
    tolerances = _COMPACTNESS_TOLERANCE / segment_counts + (_MIN_REPETITIVE_S / totals_s.sum()) ** 4
    max_compactness = usual_compactness * (_MAX_COMPACTNESS + tolerances)
    voice_similarities = np.minimum(within_similarities, max_compactness * prior_similarities)
    repetitions = _REPETITION_WEIGHT * (within_similarities - voice_similarities) * segment_counts
    return sums / (totals_s * np.sqrt(np.maximum(voice_similarities, 0.01)))[:, None], totals_s / (
        1 + repetitions
    )
