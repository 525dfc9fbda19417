"""Whether a cell lies outside the training data."""

import numpy as np
from numpy.typing import NDArray

from analytics.classification.ensemble.process import squared_distances

NEIGHBOURS = 3
ORDINARY = 0.99
"""A cell is unlike anything seen when it is stranger than this share of training cells, each judged by the rest."""


def strangeness(
    training: NDArray, training_ranks: NDArray, groups: NDArray, cells: NDArray, ranks: NDArray
) -> NDArray[np.float64]:
    """1 at the edge of the training data, and more beyond it.

    A cell can be strange by an unseen mixture of ordinary values, or by values outside the range of all others.
    """
    even = np.float32(1)
    among = squared_distances(training_ranks, training_ranks, even)
    among[groups[:, None] == groups] = among.max()
    remoteness = _relative(_nearest(squared_distances(ranks, training_ranks, even)), _nearest(among))
    return np.maximum(remoteness, _relative(*_excess(training, cells)))


def _nearest(squared: NDArray) -> NDArray[np.float64]:
    return np.sqrt(np.sort(squared, axis=1)[:, :NEIGHBOURS]).mean(axis=1)


def _excess(training: NDArray, cells: NDArray) -> tuple[NDArray, NDArray]:
    """How far new cells, and each training cell, lie outside the other training cells' range, summed over measures.

    To lack a measure that all the others have counts like lying one whole range outside.
    """
    missing = np.isnan(training)
    ordered, known = np.sort(training, axis=0), np.count_nonzero(~missing, axis=0)
    low, next_low, next_high, high = (
        np.take_along_axis(ordered, np.clip(place, 0, len(ordered) - 1)[None], axis=0)[0]
        for place in (0 * known, 0 * known + 1, known - 2, known - 1)
    )
    span = np.where(next_high > next_low, next_high - next_low, np.nan)

    def total(values: NDArray, bottom: NDArray, top: NDArray, lacking: int) -> NDArray:
        outside = np.maximum(np.maximum(bottom - values, values - top), 0) / span
        return np.nansum(np.log1p(np.where(np.isnan(values), missing.sum(axis=0) == lacking, outside)), axis=1)

    own = total(training, next_low, next_high, 1)
    return total(cells, low, high, 0), np.maximum(own, np.log(2))


def _relative(values: NDArray, usual: NDArray) -> NDArray[np.float64]:
    return values / max(np.quantile(usual, ORDINARY), 1e-9)
