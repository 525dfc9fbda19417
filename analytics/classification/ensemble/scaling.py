"""Measures as ranks among the training cells."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


class RankScale:
    """Maps each measure to its mid-rank in training, from -0.5 to 0.5. A missing value takes the middle, 0.

    Ranks ignore units and outliers, and leave little weight to a measure that is the same in most cells.
    """

    def __init__(self, values: NDArray[np.float64]) -> None:
        self.ordered = np.sort(np.ascontiguousarray(values.T), axis=1)
        self.known = np.count_nonzero(~np.isnan(values), axis=0)

    def __call__(self, values: NDArray[np.float64]) -> NDArray[np.float32]:
        return _mid_ranks(self.ordered, self.known, np.ascontiguousarray(values.T)).T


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
