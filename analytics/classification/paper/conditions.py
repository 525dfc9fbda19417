"""The conditions of RIPPER's rules, and the search for the one of greatest FOIL gain."""

from typing import NamedTuple

import numpy as np
from numba import njit

from analytics.classification.paper.training import Training

_SIGNS = "≥≤="
_COMPARISONS = {"≥": np.greater_equal, "≤": np.less_equal, "=": np.equal}


class Condition(NamedTuple):
    """A test of one column, which a missing value fails."""

    column: int
    sign: str
    value: float

    def holds(self, values: np.ndarray) -> np.ndarray:
        return _COMPARISONS[self.sign](values[self.column], self.value)


class ConditionSearch:
    """Finds conditions on any subset of a fold's cells without sorting again."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.runs = _runs(training.ascending, training.order)
        self.known = (~np.isnan(training.values)).sum(axis=1)
        self.logs = np.log2(np.arange(len(training.labels) + 1.0) + 1)

    def best(self, covered: np.ndarray, wanted: np.ndarray) -> Condition | None:
        """The condition that best separates the wanted cells among the covered ones, if any gains."""
        fold = self.training
        column, sign, cell = _best(fold.order, self.runs, self.known, fold.levels, covered, wanted, self.logs)
        return Condition(column, _SIGNS[sign], fold.values[column, cell]) if column >= 0 else None


@njit(cache=True)
def _runs(ascending: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each column and cell, the sorted places where its run of equal values starts and stops."""
    n = order.shape[1]
    runs = np.empty((len(order), n, 2), np.uint32)
    for j in range(len(order)):
        start = 0
        for stop in range(1, n + 1):
            if stop == n or ascending[j, stop] != ascending[j, start]:
                for place in range(start, stop):
                    runs[j, order[j, place], 0], runs[j, order[j, place], 1] = start, stop
                start = stop
    return runs


@njit(cache=True)
def _best(
    order: np.ndarray,
    runs: np.ndarray,
    known: np.ndarray,
    levels: np.ndarray,
    covered: np.ndarray,
    wanted: np.ndarray,
    logs: np.ndarray,
) -> tuple[int, int, int]:
    """The best column (or −1), its sign, and the cell whose value it tests. Ties go to the first column, lowest value.

    Only a wanted cell's value can be the best bound: loosening it to the next adds nothing but unwanted cells.
    """
    hits = np.flatnonzero(covered & wanted)
    packed = covered.astype(np.int64)  # One sum counts both: covered cells in its low half, hits in its high half.
    packed[hits] += 1 << 32
    before = logs[len(hits)] - logs[np.count_nonzero(covered)]
    running = np.zeros(len(covered) + 1, np.int64)
    best, best_gain, best_start = (-1, 0, 0), 0.0, 0
    for j in range(len(order)):
        total = 0
        for place in range(len(covered)):
            total += packed[np.uint32(order[j, place])]
            running[place + 1] = total
        total = running[known[j]]
        for cell in hits:
            start, stop = runs[j, cell, 0], runs[j, cell, 1]
            if start >= known[j]:
                continue
            for sign in range(2, 3) if levels[j] else range(2):
                both = (running[stop] if sign else total) - (0 if sign == 1 else running[start])
                gain = (both >> 32) * (logs[np.uint32(both >> 32)] - logs[np.uint32(both)] - before)
                if gain > best_gain or (gain == best_gain and j == best[0] and start < best_start):
                    best, best_gain, best_start = (j, sign, int(cell)), gain, int(start)
        if best_gain >= -before * len(hits):
            break  # All the hits and nothing else: no later column can gain more.
    return best
