"""Fayyad and Irani's (1993) supervised discretisation."""

from dataclasses import dataclass

import numpy as np
from numba import njit

MISSING = -1
_LENIENT, _STRICT = 1, 2


@dataclass(frozen=True)
class Bins:
    """The intervals of each column. A nominal column keeps its categories."""

    cuts: np.ndarray  # (columns, most cuts), ascending, padded with infinity
    levels: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        """The number of intervals or categories of each column."""
        return np.where(self.levels > 0, self.levels, np.isfinite(self.cuts).sum(axis=1) + 1)

    def take(self, columns: np.ndarray) -> "Bins":
        return Bins(self.cuts[columns], self.levels[columns])

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Interval numbers of (columns, cells) values. A value on a cut goes below it."""
        codes = np.zeros(values.shape, np.int32)
        for cut in self.cuts.T:
            codes += values > cut[:, None]
        nominal = self.levels > 0
        codes[nominal] = np.nan_to_num(values[nominal])
        codes[np.isnan(values)] = MISSING
        return codes


def fayyad_irani(
    values: np.ndarray, order: np.ndarray, levels: np.ndarray, labels: np.ndarray, n_classes: int
) -> tuple[Bins, Bins]:
    """The bins for naive Bayes, and those for the selections, from one search.

    They differ only in the cost of naming a cut: one of n − 1 places for the first, one of the places between
    distinct values for the second (Weka's "better encoding"), which therefore accepts a few more.
    """
    counts = np.arange(values.shape[1] + 1.0)
    marks = _mark_cuts(values, order, levels, labels, n_classes, counts * np.log(np.maximum(counts, 1)))
    return _bins(values, order, levels, marks == _STRICT), _bins(values, order, levels, marks >= _LENIENT)


def _bins(values: np.ndarray, order: np.ndarray, levels: np.ndarray, is_cut: np.ndarray) -> Bins:
    column, place = np.nonzero(is_cut)
    number = np.arange(len(column)) - np.searchsorted(column, column)
    cuts = np.full((len(values), number.max(initial=-1) + 1), np.inf)
    cuts[column, number] = (values[column, order[column, place - 1]] + values[column, order[column, place]]) / 2
    return Bins(cuts, levels)


@njit(cache=True)
def _nats(counts: np.ndarray, n_log_n: np.ndarray, start: float) -> float:
    """`start` plus the entropy of `counts` times their total."""
    total = 0
    for count in counts:
        start -= n_log_n[count]
        total += count
    return start + n_log_n[total]


@njit(cache=True)
def _purest_cut(
    column: np.ndarray, cells: np.ndarray, labels: np.ndarray, below: np.ndarray, above: np.ndarray, n_log_n: np.ndarray
) -> tuple[int, int]:
    """How many of the sorted cells lie below the cut of least entropy (0 if none helps), and how many cuts exist."""
    n = len(cells)
    below[:] = 0
    above[:] = 0
    for cell in cells:
        above[labels[cell]] += 1
    least = _nats(above, n_log_n, 0.0)
    by_class = n_log_n[n] - least
    least_mean = least / (n * np.log(2.0))
    best = candidates = 0
    for size in range(1, n):
        label = labels[cells[size - 1]]
        low, high = below[label], above[label]
        by_class += (n_log_n[low + 1] - n_log_n[low]) + (n_log_n[high - 1] - n_log_n[high])
        below[label], above[label] = low + 1, high - 1
        if column[cells[size - 1]] < column[cells[size]]:
            candidates += 1
            # The running sum only screens. Summing afresh keeps its drift from deciding between equal cuts.
            if n_log_n[size] + n_log_n[n - size] - by_class < least + 1e-6:
                nats = _nats(above, n_log_n, _nats(below, n_log_n, 0.0))
                if nats / (n * np.log(2.0)) < least_mean:
                    least, least_mean, best = nats, nats / (n * np.log(2.0)), size
    return best, candidates


@njit(cache=True)
def _bits_saved(
    cells: np.ndarray, size: int, labels: np.ndarray, below: np.ndarray, above: np.ndarray, n_log_n: np.ndarray
) -> float:
    """The description length that a cut saves, before paying to name it."""
    n = len(cells)
    below[:] = 0
    above[:] = 0
    for place in range(n):
        (below if place < size else above)[labels[cells[place]]] += 1
    saved = -_nats(below, n_log_n, 0.0) * (1 + np.count_nonzero(below) / size)
    saved -= _nats(above, n_log_n, 0.0) * (1 + np.count_nonzero(above) / (n - size))
    for label in range(len(below)):
        below[label] += above[label]
    classes = np.count_nonzero(below)
    saved += _nats(below, n_log_n, 0.0) * (1 + classes / n)
    return (saved - np.log(3.0**classes - 2)) / np.log(2.0)


@njit(cache=True)
def _mark_cuts(
    values: np.ndarray, order: np.ndarray, levels: np.ndarray, labels: np.ndarray, n_classes: int, n_log_n: np.ndarray
) -> np.ndarray:
    """For each column and sorted place, the strictest encoding that accepts a cut just before it."""
    marks = np.zeros(values.shape, np.uint8)
    below, above = np.zeros(n_classes, np.int64), np.zeros(n_classes, np.int64)
    pending = [(0, 0, 0)]
    pending.pop()
    for j in range(len(values)):
        known = values.shape[1] if levels[j] == 0 else 0
        while known and np.isnan(values[j, order[j, known - 1]]):
            known -= 1
        pending.append((0, known, _STRICT))
        while pending:
            start, stop, mark = pending.pop()
            if stop - start < 2:
                continue
            cells = order[j, start:stop]
            size, candidates = _purest_cut(values[j], cells, labels, below, above, n_log_n)
            if size == 0:
                continue
            saved = _bits_saved(cells, size, labels, below, above, n_log_n)
            if saved > np.log2(candidates):
                mark = mark if saved > np.log2(len(cells) - 1) else _LENIENT
                marks[j, start + size] = mark
                pending.append((start, start + size, mark))
                pending.append((start + size, stop, mark))
    return marks
