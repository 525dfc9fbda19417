"""Measures as ranks among the training cells, with each cell as drawn or turned to a common way up."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analytics.classification.predictors import Predictors


class RankScale:
    """Maps each measure to its mid-rank in training, from -0.5 to 0.5. A missing value takes the middle, 0.

    Ranks ignore units and outliers, and leave little weight to a measure that is the same in most cells.
    """

    def __init__(self, values: NDArray[np.float64]) -> None:
        self.ordered = np.sort(np.ascontiguousarray(values.T), axis=1)
        self.known = np.count_nonzero(~np.isnan(values), axis=0)

    def __call__(self, values: NDArray[np.float64]) -> NDArray[np.float32]:
        return _mid_ranks(self.ordered, self.known, np.ascontiguousarray(values.T)).T


class CommonWayUp:
    """Turns cells so that all lean the same way along the main axis on which they differ from their mirror images.

    No label is used, and a cell comes out the same whichever way up it went in.
    """

    def __init__(self, training: Predictors) -> None:
        same = (training.values == training.flipped) | (np.isnan(training.values) & np.isnan(training.flipped))
        self.signed = np.flatnonzero(~same.all(axis=0))
        self.scale = RankScale(np.vstack([training.values[:, self.signed], training.flipped[:, self.signed]]))
        lean = self._lean(training).astype(np.float64)
        axis = lean.T @ np.linalg.eigh(lean @ lean.T)[1][:, -1]
        self.axis = axis * np.sign(axis[np.abs(axis).round(6).argmax()])

    def __call__(self, cells: Predictors) -> NDArray[np.float64]:
        return np.where((self._lean(cells) @ self.axis >= 0)[:, None], cells.values, cells.flipped)

    def _lean(self, cells: Predictors) -> NDArray[np.float32]:
        return self.scale(cells.values[:, self.signed]) - self.scale(cells.flipped[:, self.signed])


@njit(cache=True, nogil=True)
def _mid_ranks(ordered: NDArray[np.float64], known: NDArray[np.intp], values: NDArray[np.float64]) -> NDArray:
    ranks = np.zeros(values.shape, np.float32)
    for measure in range(len(values)):
        column, count = ordered[measure], known[measure]
        for cell, value in enumerate(values[measure]):
            if count == 0 or np.isnan(value):
                continue
            # Two binary searches without branches: the last place below the value, and the last not above it.
            below, up_to, span = 0, 0, count
            while span > 1:
                half = span >> 1
                below += half * (column[below + half] < value)
                up_to += half * (column[up_to + half] <= value)
                span -= half
            places = below + up_to + int(column[below] < value) + int(column[up_to] <= value)
            ranks[measure, cell] = places / (2 * count) - 0.5
    return ranks
