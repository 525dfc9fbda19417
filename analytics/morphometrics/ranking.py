"""Which measures best separate two types of cell."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.errors import AnalysisError

SHUFFLES = 999
REPEAT_CORRELATION = 0.9


def rank_measures(
    names: Sequence[str], first: NDArray[np.float64], second: NDArray[np.float64], seed: int = 0
) -> pl.DataFrame:
    """Rank the columns of two matrices (cells by `names`, NaN if undefined), the best separator first.

    `auc` is the chance that a cell of the first type has the larger value, over pairs that both have one.
    `separation` is (pairs won − pairs lost) / all pairs, without its sign, so a measure that few cells have ranks low.
    `p_value` is the share of label shuffles in which *any* measure separates as well (Westfall and Young's max-T).
    A measure that is constant, or that one type lacks, is left out.
    """
    if min(len(first), len(second)) < 2:
        raise AnalysisError("Ranking needs at least two measured cells of each type.")
    ranks = _centred_ranks(np.vstack([first, second]))
    counts = [np.isfinite(cells).sum(axis=0) for cells in (first, second)]
    kept = np.flatnonzero(ranks.any(axis=0) & (counts[0] > 0) & (counts[1] > 0))
    is_first = (np.arange(len(ranks)) < len(first)).astype(np.float64)
    lead = is_first @ ranks[:, kept]  # Mann and Whitney's U, less its mean
    shuffles = np.random.default_rng(seed).permuted(np.tile(is_first, (SHUFFLES, 1)), axis=1)
    best_by_chance = np.sort(np.abs(shuffles @ ranks).max(axis=1, initial=0))
    table = {
        "measure": pl.Series([names[column] for column in kept.tolist()], dtype=pl.String),
        "separation": 2 * np.abs(lead) / (len(first) * len(second)),
        "auc": 0.5 + lead / (counts[0] * counts[1])[kept],
        "p_value": (1 + SHUFFLES - np.searchsorted(best_by_chance, np.abs(lead))) / (1 + SHUFFLES),
        "median_first": _medians(first[:, kept], counts[0][kept]),
        "median_second": _medians(second[:, kept], counts[1][kept]),
        "cells_first": counts[0][kept],
        "cells_second": counts[1][kept],
    }
    return pl.DataFrame(table).sort("separation", descending=True, maintain_order=True)


def distinct(matrix: NDArray[np.float64], most: int) -> list[int]:
    """Up to `most` columns, from the left, skipping any whose rank correlation with a chosen one is 0.9 or more."""
    ranks = _centred_ranks(matrix)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=0), 1e-300)
    chosen: list[int] = []
    is_new = np.ones(matrix.shape[1], bool)
    while len(chosen) < most and is_new.any():
        chosen.append(int(is_new.argmax()))
        is_new &= np.abs(ranks[:, chosen[-1]] @ ranks) < REPEAT_CORRELATION
        is_new[chosen[-1]] = False
    return chosen


def _centred_ranks(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each value's rank in its column less the mean rank; 0 where there is no value."""
    centred = np.zeros(matrix.shape[::-1])
    for ranks, values in zip(centred, matrix.T, strict=True):
        is_defined = np.isfinite(values)
        _, tie, size = np.unique(values[is_defined], return_inverse=True, return_counts=True)
        ranks[is_defined] = (size.cumsum() - (size + len(tie)) / 2)[tie]
    return centred.T


def _medians(matrix: NDArray[np.float64], counts: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.take_along_axis(np.sort(matrix, axis=0), np.array([(counts - 1) // 2, counts // 2]), axis=0).mean(axis=0)
