"""Variable selection on discretised columns: by gain ratio, and correlation-based (Hall 1999)."""

import numpy as np
from numba import njit

from analytics.classification.paper.training import Training

BEST_RANKED = 500
_NEGLIGIBLE = 1e-6


def select(training: Training, selection: str) -> np.ndarray:
    """The columns that a selection keeps, in the order in which the models see them."""
    if selection == "gain-ratio":
        return np.argsort(-gain_ratios(training), kind="stable")[:BEST_RANKED]
    if selection == "cfs":
        return cfs(training)
    return np.arange(len(training.values))


def gain_ratios(training: Training) -> np.ndarray:
    """Each column's information about the class over its own entropy: 0 to 1, and 0 for a column with no cut."""
    columns, codes, sizes = _divided(training)
    information, own, _ = _entropies(codes, sizes, training.labels.astype(np.int32), training.n_classes)
    ratios = np.zeros(len(training.values))
    ratios[columns] = _ratio(information, own)
    return ratios


def cfs(training: Training) -> np.ndarray:
    """Greedy forward search: add the column that most raises Σ r(column, class) / √(Σ r(column, column)).

    The search stops when none raises it. The result is ascending, and empty if no column tells of the class.
    """
    columns, codes, sizes = _divided(training)
    relevance = _symmetric_uncertainty(codes, sizes, training.labels.astype(np.int32), training.n_classes)
    relevance[relevance < _NEGLIGIBLE] = 0
    overlap = np.zeros(len(columns))
    chosen: list[int] = []
    merit = total_relevance = total_overlap = 0.0
    while len(chosen) < len(columns):
        merits = (total_relevance + relevance) / np.sqrt(total_overlap + 1 + 2 * overlap)
        merits[chosen] = 0
        best = int(merits.argmax())
        if merits[best] <= merit:
            break
        chosen.append(best)
        merit = merits[best]
        total_relevance += relevance[best]
        total_overlap += 1 + 2 * overlap[best]
        shared = _symmetric_uncertainty(codes, sizes, codes[best], sizes[best])
        overlap += np.where(shared < _NEGLIGIBLE, 1, shared)  # As in Weka, no association at all counts as full.
    return np.sort(columns[chosen])


def _divided(training: Training) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns with more than one interval, their codes and their sizes. No other can tell of the class."""
    columns = np.flatnonzero(training.bins[1].sizes > 1)
    bins = training.bins[1].take(columns)
    return columns, bins.encode(training.values[columns]), bins.sizes


def _ratio(information: np.ndarray, entropy: np.ndarray) -> np.ndarray:
    return np.divide(information.clip(0), entropy, out=np.zeros_like(entropy), where=entropy > _NEGLIGIBLE)


def _symmetric_uncertainty(codes: np.ndarray, sizes: np.ndarray, other: np.ndarray, other_size: int) -> np.ndarray:
    """Rounded to single precision, so that sums are exact and equal columns tie in any order."""
    information, own, others = _entropies(codes, sizes, other, other_size)
    return _ratio(2 * information, own + others).astype(np.float32).astype(np.float64)


@njit(cache=True)
def _share_out_missing(table: np.ndarray) -> None:
    """Spread the last row and column of a contingency table, the missing values, in proportion to the known ones."""
    rows, columns = table.shape[0] - 1, table.shape[1] - 1
    by_row, by_column = table.sum(axis=1), table.sum(axis=0)
    known_rows, known_columns, both_known = by_row[:rows].sum(), by_column[:columns].sum(), table[:rows, :columns].sum()
    if known_rows == 0 or known_columns == 0:
        return
    for i in range(rows):
        for j in range(columns):
            if both_known:
                table[i, j] += table[rows, columns] * table[i, j] / both_known
            table[i, j] += table[rows, j] * by_row[i] / known_rows + table[i, columns] * by_column[j] / known_columns
    table[rows, :columns] = 0
    table[:rows, columns] = 0
    if both_known:
        table[rows, columns] = 0


@njit(cache=True)
def _bits(count: float, total: int) -> float:
    return count / total * np.log2(total / count) if count > 0 else 0.0


@njit(cache=True)
def _entropies(codes: np.ndarray, sizes: np.ndarray, other: np.ndarray, other_size: int) -> np.ndarray:
    """For each row of codes: its mutual information with `other`, its entropy, and that of `other`, in bits."""
    n = len(other)
    result = np.zeros((3, len(codes)))
    scratch = np.zeros((sizes.max() + 1 if len(sizes) else 1, other_size + 1))
    for column in range(len(codes)):
        table = scratch[: sizes[column] + 1]
        table[:] = 0
        has_missing = False
        for cell in range(n):
            table[codes[column, cell], other[cell]] += 1  # The code of a missing value, −1, is the last index.
            has_missing |= (codes[column, cell] | other[cell]) < 0
        if has_missing:
            _share_out_missing(table)
        joint = own = others = 0.0
        for i in range(len(table)):
            own += _bits(table[i].sum(), n)
        for j in range(other_size + 1):
            others += _bits(table[:, j].sum(), n)
            for i in range(len(table)):
                joint += _bits(table[i, j], n)
        result[0, column], result[1, column], result[2, column] = own + others - joint, own, others
    return result
