"""Compute inter-rater agreement from the counts of grade pairs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

MIN_KAPPA_PAIRS = 5
MIN_STABLE_KAPPA_PAIRS = 50  # with fewer pairs, pages label kappa as approximate

# (first grader, second grader); None is "not observed"
GradePair = tuple[int | None, int | None]


@dataclass(frozen=True)
class Agreement:
    """Statistics over the `pairs` in which both grades are numeric.

    `bias` is the first grader's mean minus the second grader's.
    """

    pairs: int
    one_sided: int  # excluded pairs, in which only one grader observed the competency
    exact: float | None = None
    within_one: float | None = None
    bias: float | None = None
    weighted_kappa: float | None = None
    no_kappa_reason: str | None = None


def compute_agreement(counts: Mapping[GradePair, int]) -> Agreement:
    numeric_counts = {(a, b): count for (a, b), count in counts.items() if a is not None and b is not None}
    one_sided_count = sum(count for (a, b), count in counts.items() if (a is None) != (b is None))
    pair_count = sum(numeric_counts.values())
    if not pair_count:
        return Agreement(0, one_sided_count, no_kappa_reason="No competency was graded by both.")
    kappa, reason = _compute_weighted_kappa(numeric_counts, pair_count)
    return Agreement(
        pairs=pair_count,
        one_sided=one_sided_count,
        exact=sum(count for (a, b), count in numeric_counts.items() if a == b) / pair_count,
        within_one=sum(count for (a, b), count in numeric_counts.items() if abs(a - b) <= 1) / pair_count,
        bias=sum((a - b) * count for (a, b), count in numeric_counts.items()) / pair_count,
        weighted_kappa=kappa,
        no_kappa_reason=reason,
    )


def _compute_weighted_kappa(
    numeric_counts: Mapping[tuple[int, int], int], pair_count: int
) -> tuple[float | None, str | None]:
    """Return Cohen's (1968) kappa with quadratic weights, or None and the reason that it is undefined."""
    if pair_count < MIN_KAPPA_PAIRS:
        return None, f"Kappa needs {MIN_KAPPA_PAIRS} pairs of grades; there are {pair_count}."
    first_counts: Counter[int] = Counter()
    second_counts: Counter[int] = Counter()
    for (a, b), count in numeric_counts.items():
        first_counts[a] += count
        second_counts[b] += count
    expected_disagreement = (
        sum((a - b) ** 2 * first_counts[a] * second_counts[b] for a in first_counts for b in second_counts)
        / pair_count
    )
    if not expected_disagreement:
        return None, "Every grade was the same, so chance alone would agree as well."
    return 1 - sum(
        (a - b) ** 2 * count for (a, b), count in numeric_counts.items()
    ) / expected_disagreement, None
