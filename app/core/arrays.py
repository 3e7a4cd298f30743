"""Operations on NumPy arrays that several packages share."""

import numpy as np


def find_true_runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """Return the start index and the exclusive end index of each run of true values in boolean `mask`."""
    if not mask.any():
        return []
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
