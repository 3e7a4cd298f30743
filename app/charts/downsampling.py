"""Clip lane data to a time window, and downsample it to the display resolution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from app.charts.model import Mark
from app.core.signal import FloatArray
from app.core.span import Span

Item = TypeVar("Item")

GAP_THRESHOLD_STEPS = 5  # an interval longer than this many median sample intervals is a gap


@dataclass
class Viewport:
    """A time window divided into `cell_count` cells.

    `is_downsampled` records whether any data was dropped.
    """

    window: Span
    cell_count: int
    is_downsampled: bool = False

    def _compute_cell_indices(self, t_s: FloatArray) -> FloatArray:
        return np.floor((t_s - self.window.start_s) * (self.cell_count / max(self.window.duration_s, 1e-6)))

    def filter_marks(self, marks: Sequence[Mark]) -> tuple[Mark, ...]:
        return tuple(
            mark for mark in marks if mark.end_s >= self.window.start_s and mark.start_s <= self.window.end_s
        )

    def downsample_marks(
        self,
        items: Sequence[Item],
        starts_s: Sequence[float],
        ends_s: Sequence[float],
        build_mark: Callable[[Item], Mark],
    ) -> tuple[Mark, ...]:
        """Return marks for the visible `items`.

        If they exceed `cell_count`, keep the longest that starts in each cell.
        """
        starts, ends = np.asarray(starts_s, dtype=float), np.asarray(ends_s, dtype=float)
        visible_indices = np.flatnonzero((ends >= self.window.start_s) & (starts <= self.window.end_s))
        if len(visible_indices) <= self.cell_count:
            return tuple(build_mark(items[index]) for index in visible_indices.tolist())
        self.is_downsampled = True
        cell_indices = self._compute_cell_indices(starts[visible_indices])
        order = np.lexsort((starts[visible_indices] - ends[visible_indices], cell_indices))
        _, first_indices, counts = np.unique(cell_indices[order], return_index=True, return_counts=True)
        representatives = zip(visible_indices[order[first_indices]].tolist(), counts.tolist(), strict=True)
        return tuple(replace(build_mark(items[index]), count=count) for index, count in representatives)

    def downsample_samples(
        self, t_s: FloatArray, values: FloatArray
    ) -> tuple[list[float], list[float | None]]:
        """Return the visible samples. Downsampling keeps each cell's minimum and maximum, and every gap."""
        start_index = max(int(np.searchsorted(t_s, self.window.start_s)) - 1, 0)
        stop_index = int(np.searchsorted(t_s, self.window.end_s)) + 1
        t_s, values = _insert_gap_samples(
            t_s[start_index:stop_index], np.asarray(values[start_index:stop_index], dtype=float)
        )
        if len(t_s) > 2 * self.cell_count:
            self.is_downsampled = True
            extreme_indices = self._find_extreme_indices(t_s, values)
            t_s, values = t_s[extreme_indices], values[extreme_indices]
        return t_s.round(2).tolist(), [
            None if value != value else value for value in values.round(3).tolist()
        ]

    def _find_extreme_indices(self, t_s: FloatArray, values: FloatArray) -> NDArray[np.intp]:
        cell_indices = self._compute_cell_indices(t_s)
        order = np.lexsort((values, cell_indices))  # NaN sorts last in its cell
        _, first_indices, counts = np.unique(cell_indices[order], return_index=True, return_counts=True)
        finite_counts = np.add.reduceat(np.isfinite(values[order]).astype(int), first_indices)
        return np.unique(
            order[
                np.concatenate(
                    [
                        first_indices,
                        first_indices + np.maximum(finite_counts - 1, 0),
                        first_indices + counts - 1,
                    ]
                )
            ]
        )


def _insert_gap_samples(t_s: FloatArray, values: FloatArray) -> tuple[FloatArray, FloatArray]:
    steps_s = np.diff(t_s)
    if not (steps_s > 0).any():
        return t_s, values
    gap_indices = np.flatnonzero(steps_s > GAP_THRESHOLD_STEPS * np.median(steps_s[steps_s > 0]))
    return np.insert(t_s, gap_indices + 1, t_s[gap_indices] + steps_s[gap_indices] / 2), np.insert(
        values, gap_indices + 1, np.nan
    )
