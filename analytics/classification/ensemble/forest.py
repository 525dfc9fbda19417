"""Extremely randomised trees (Geurts et al. 2006) that regress vote shares.

scikit-learn's cannot draw measures unevenly or leave out whole groups, and spends most of a small fit on overhead.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

TREES = 300
SMALLEST_SPLIT = 5
GROWN_ON = 0.8
"""The share of groups that each tree sees. The others give its out-of-bag predictions."""
NO_CUT = -1.0
"""Below every rank: it stands for a measure that is the same in all of a node's cells."""


class Forest:
    """A fitted forest. `held_out` is what each training cell is given by the trees that did not see its group."""

    def __init__(
        self, ranks: NDArray, shares: NDArray, trust: NDArray, chances: NDArray, groups: NDArray, seed: int
    ) -> None:
        """`trust` weighs the cells, and `chances` says how often each measure is tried."""
        random = np.random.default_rng(seed)
        count = groups.max() + 1
        self.ranks = np.ascontiguousarray(ranks)
        seen = (random.permuted(np.tile(np.arange(count), (TREES, 1)), axis=1) < GROWN_ON * count - 0.5)[:, groups]
        seen[~seen.any(axis=1)] = True
        draws = random.choice(len(chances), 1 << 16, p=chances / chances.sum())
        tries = int(np.ceil(2 * np.sqrt(len(chances))))
        columns = np.ascontiguousarray(ranks.T)
        self.nodes = _grow(columns, np.ascontiguousarray(shares), trust, seen, draws, tries, random)
        self.held_out = _average(self.ranks, ~seen, *self.nodes)

    def predict(self, ranks: NDArray) -> NDArray[np.float64]:
        return _average(np.ascontiguousarray(ranks), np.ones((TREES, len(ranks)), np.bool_), *self.nodes)

    def contributions(self, ranks: NDArray, contrast: NDArray) -> NDArray[np.float64]:
        """Cells by measures: how far the splits on each measure moved `contrast` · prediction."""
        rows = zip(np.ascontiguousarray(ranks), contrast, strict=True)
        return np.array([_credit(cell, *self.nodes) @ between for cell, between in rows])

    def importance(self) -> NDArray[np.float64]:
        """How far each measure moves the training cells' shares."""
        return np.sum(sum(np.abs(_credit(cell, *self.nodes)) for cell in self.ranks), axis=1, dtype=np.float64)


@njit(cache=True, nogil=True, fastmath=True)
def _grow(
    columns: NDArray,
    shares: NDArray,
    trust: NDArray,
    seen: NDArray,
    draws: NDArray,
    tries: int,
    random: np.random.Generator,
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Trees by nodes: measure, threshold, first child (0 at a leaf; the second follows it) and mean shares."""
    trees, size, classes = len(seen), 2 * len(shares), shares.shape[1]
    measure = np.zeros((trees, size), np.int32)
    threshold = np.zeros((trees, size), np.float32)
    child = np.zeros((trees, size), np.int32)
    mean = np.zeros((trees, size, classes), np.float32)
    spans = np.zeros((size, 2), np.intp)
    deviations = np.zeros((classes + 1, len(shares)), np.float32)
    values, cuts = np.zeros((len(shares), tries), np.float32), np.zeros(tries, np.float32)
    below = np.zeros((classes + 1, tries), np.float32)
    for tree in range(trees):
        rows = np.flatnonzero(seen[tree])
        spans[0, 0], spans[0, 1] = 0, len(rows)
        node, grown = -1, 1
        while (node := node + 1) < grown:
            here = rows[spans[node, 0] : spans[node, 1]]
            varied = _centre(shares, trust, here, mean[tree, node], deviations)
            if len(here) < SMALLEST_SPLIT or varied == 0:
                continue
            first = int(random.random() * (len(draws) - tries))
            _cut_at_random(columns, here, draws[first : first + tries], random, values, cuts)
            chosen = _best_cut(values, cuts, len(here), deviations, varied, below)
            if chosen < 0:
                continue
            best, cut, lower = draws[first + chosen], cuts[chosen], 0
            for position in range(len(here)):
                if columns[best, here[position]] <= cut:
                    here[lower], here[position] = here[position], here[lower]
                    lower += 1
            measure[tree, node], threshold[tree, node], child[tree, node] = best, cut, grown
            spans[grown, 0], spans[grown + 1, 1] = spans[node, 0], spans[node, 1]
            spans[grown, 1] = spans[grown + 1, 0] = spans[node, 0] + lower
            grown += 2
    return measure, threshold, child, mean


@njit(cache=True, nogil=True, fastmath=True)
def _centre(shares: NDArray, trust: NDArray, rows: NDArray, mean: NDArray, deviations: NDArray) -> int:
    """Fills `mean`, and `deviations` with the weights and then each class that varies. Returns how many vary."""
    total = 0.0
    for position, row in enumerate(rows):
        deviations[0, position] = trust[row]
        total += trust[row]
    varied = 0
    for column in range(len(mean)):
        centre, spread = 0.0, 0.0
        for row in rows:
            centre += trust[row] * shares[row, column] / total
        for position, row in enumerate(rows):
            deviations[varied + 1, position] = trust[row] * (shares[row, column] - centre)
            spread += abs(shares[row, column] - centre)
        mean[column] = centre
        varied += spread > 1e-6
    return varied


@njit(cache=True, nogil=True, fastmath=True)
def _cut_at_random(
    columns: NDArray, rows: NDArray, tried: NDArray, random: np.random.Generator, values: NDArray, cuts: NDArray
) -> None:
    """Fills `values` with the rows by the measures tried, and `cuts` with a random place in each measure's range."""
    for k, measure in enumerate(tried):
        column = columns[measure]
        low, high = np.float32(1), np.float32(-1)
        for position in range(len(rows)):
            value = values[position, k] = column[np.uintp(rows[position])]
            low, high = min(low, value), max(high, value)
        cut = np.float32(low + random.random() * (high - low))
        cuts[k] = cut if cut < high else NO_CUT


@njit(cache=True, nogil=True, fastmath=True)
def _best_cut(values: NDArray, cuts: NDArray, count: int, deviations: NDArray, varied: int, below: NDArray) -> int:
    """Which cut explains most variance; -1 if none does. The inner loops run over the cuts, many to an instruction."""
    below[: varied + 1] = 0
    for position in range(count):
        for column in range(varied + 1):
            deviation = deviations[column, position]
            for k in range(len(cuts)):
                below[column, k] += deviation * np.float32(values[position, k] <= cuts[k])
    total = deviations[0, :count].sum()
    best, best_gain = -1, 0.0
    for k in range(len(cuts)):
        if cuts[k] == NO_CUT:
            continue
        weight, explained = float(below[0, k]), 0.0
        for column in range(1, varied + 1):
            explained += float(below[column, k] * below[column, k])
        gain = explained / (weight * (total - weight))
        if gain > best_gain:
            best, best_gain = k, gain
    return best


@njit(cache=True, nogil=True)
def _average(
    ranks: NDArray, asked: NDArray, measure: NDArray, threshold: NDArray, child: NDArray, mean: NDArray
) -> NDArray:
    shares = np.zeros((len(ranks), mean.shape[2]))
    voters = np.zeros((len(ranks), 1))
    for tree in range(len(child)):
        for cell in np.flatnonzero(asked[tree]):
            node = 0
            while child[tree, node]:
                node = child[tree, node] + (ranks[cell, measure[tree, node]] > threshold[tree, node])
            voters[cell, 0] += 1
            for column in range(mean.shape[2]):
                shares[cell, column] += mean[tree, node, column]
    return shares / np.maximum(voters, 1)


@njit(cache=True, nogil=True)
def _credit(ranks: NDArray, measure: NDArray, threshold: NDArray, child: NDArray, mean: NDArray) -> NDArray:
    """Measures by classes: how far the splits on each measure moved one cell's shares."""
    credit = np.zeros((len(ranks), mean.shape[2]), np.float32)
    for tree in range(len(child)):
        node = 0
        while child[tree, node]:
            used = measure[tree, node]
            below = child[tree, node] + (ranks[used] > threshold[tree, node])
            for column in range(mean.shape[2]):
                credit[used, column] += mean[tree, below, column] - mean[tree, node, column]
            node = below
    return credit / np.float32(len(child))
