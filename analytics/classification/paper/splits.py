"""Compiled split searches for C4.5 and random trees. They share one file because numba caches by file.

A node's cells are given as a weight per training cell. A cell whose value is missing goes down every branch,
with a fraction of its weight. A `table` holds weights by branch and class.
"""

import numpy as np
from numba import njit

TOLERANCE = 1e-6
LEAST_LEAF = 2
_LEAST_GAP = 1e-5


@njit(cache=True)
def _log_table(n: int) -> np.ndarray:
    return np.array([count * np.log2(max(count, 1)) for count in range(n + 1)])


@njit(cache=True)
def _x_log_x(x: float, logs: np.ndarray) -> float:
    if x < TOLERANCE:
        return 0.0
    whole = np.uint32(x)
    return logs[whole] if whole == x else x * np.log2(x)


@njit(cache=True)
def _information(table: np.ndarray, total: float, logs: np.ndarray) -> tuple[float, float]:
    """A split's gain times its known weight, and its own entropy times the `total`, with the unknown as a branch."""
    known = by_branch = joint = by_class = 0.0
    for branch in range(table.shape[0]):
        weight = 0.0
        for label in range(table.shape[1]):
            weight += table[branch, label]
            joint += _x_log_x(table[branch, label], logs)
        known += weight
        by_branch += _x_log_x(weight, logs)
    for label in range(table.shape[1]):
        weight = 0.0
        for branch in range(table.shape[0]):
            weight += table[branch, label]
        by_class += _x_log_x(weight, logs)
    own = _x_log_x(total, logs) - _x_log_x(total - known, logs) - by_branch
    return _x_log_x(known, logs) - by_class - by_branch + joint, own


@njit(cache=True)
def _tabulate(
    column: np.ndarray, cells: np.ndarray, labels: np.ndarray, weights: np.ndarray, table: np.ndarray
) -> None:
    """Fill the table of a nominal column."""
    table[:] = 0
    for cell in cells:
        if not np.isnan(column[cell]):
            table[int(column[cell]), labels[cell]] += weights[cell]


@njit(cache=True)
def _best_threshold(
    column: np.ndarray,
    cells: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    table: np.ndarray,
    logs: np.ndarray,
    is_c45: bool,
) -> tuple[float, int]:
    """The midpoint of greatest gain among sorted cells (NaN if none gains) and how many were tried. Fills the table.

    C4.5 tries only those that leave enough weight on each side, between values that clearly differ.
    """
    n = len(cells)
    while n and np.isnan(column[cells[n - 1]]):
        n -= 1
    if n < 2 or column[cells[0]] == column[cells[n - 1]]:
        return np.nan, 0
    known = by_class = 0.0
    for label in range(table.shape[1]):
        table[0, label] = table[1, label] = 0
    for place in range(n):
        cell = np.uint32(cells[place])
        table[1, np.uint32(labels[cell])] += weights[cell]
        known += weights[cell]
    for label in range(table.shape[1]):
        by_class += _x_log_x(table[1, label], logs)
    least_side = min(max(0.1 * known / table.shape[1], LEAST_LEAF), 25) - TOLERANCE if is_c45 else 0.0
    gap = _LEAST_GAP if is_c45 else 0.0
    least_bits = _x_log_x(known, logs) - by_class
    best = tried = 0
    below = 0.0
    for size in range(1, n):
        cell = np.uint32(cells[size - 1])
        own, weight = np.uint32(labels[cell]), weights[cell]
        low, high = table[0, own], table[1, own]
        by_class += (_x_log_x(low + weight, logs) - _x_log_x(low, logs)) + (
            _x_log_x(high - weight, logs) - _x_log_x(high, logs)
        )
        table[0, own], table[1, own] = low + weight, high - weight
        below += weight
        if column[cell] + gap < column[np.uint32(cells[size])] and min(below, known - below) >= least_side:
            tried += 1
            bits = _x_log_x(below, logs) + _x_log_x(known - below, logs) - by_class
            if bits < least_bits - TOLERANCE * known:
                least_bits, best = bits, size
    if best == 0:
        return np.nan, tried
    for place in range(best, n - 1):  # Move back the cells that the scan carried past the best cut.
        cell = np.uint32(cells[place])
        table[0, np.uint32(labels[cell])] -= weights[cell]
        table[1, np.uint32(labels[cell])] += weights[cell]
    low, high = column[cells[best - 1]], column[cells[best]]
    return (low + high) / 2 if (low + high) / 2 < high else low, tried


@njit(cache=True)
def keep_cells(order: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row of `order` without the cells of weight 0."""
    size = np.count_nonzero(weights)
    kept = np.empty(len(order) * size + 1, order.dtype)
    place = 0
    for row in order:
        for cell in row:
            kept[place] = cell
            place += weights[cell] > 0
    return kept[:-1].reshape(len(order), size)


@njit(cache=True)
def c45_candidates(
    values: np.ndarray, order: np.ndarray, levels: np.ndarray, labels: np.ndarray, n_classes: int, weights: np.ndarray
) -> np.ndarray:
    """Each column's gain, gain ratio and threshold at a node. The gain is NaN if the column cannot split it."""
    result = np.full((3, len(values)), np.nan)
    logs = _log_table(len(labels))
    scratch = np.zeros((max(2, levels.max()), n_classes))
    total = weights.sum()
    for j in range(len(values)):
        table = scratch[: levels[j] or 2]
        if levels[j]:
            _tabulate(values[j], order[j], labels, weights, table)
            if (table.sum(axis=1) > LEAST_LEAF - TOLERANCE).sum() < 2:
                continue
            price = 0.0
        else:
            result[2, j], tried = _best_threshold(values[j], order[j], labels, weights, table, logs, True)
            if np.isnan(result[2, j]):
                continue
            price = np.log2(tried)  # Quinlan's (1996) price of a threshold.
        gained, own = _information(table, total, logs)
        if levels[j] or gained - price >= TOLERANCE * total:
            result[0, j], result[1, j] = (gained - price) / total, (gained - price) / own
    return result


@njit(cache=True)
def _scramble(state: np.uint64) -> np.uint64:
    """One step of the SplitMix64 generator."""
    state += np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@njit(cache=True)
def _random_split(
    values: np.ndarray,
    order: np.ndarray,
    levels: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    by_class: np.ndarray,
    logs: np.ndarray,
    seed: np.uint64,
) -> tuple[int, float, np.ndarray]:
    """The best of log2(p) + 1 random columns, drawing more until one gains: column (or −1), threshold, shares."""
    deck = np.arange(len(values))
    scratch = np.zeros((max(2, levels.max()), len(by_class)))
    best, best_gain, best_threshold, best_shares = -1, TOLERANCE * by_class.sum(), np.nan, np.zeros(0)
    for drawn in range(len(deck)):
        if best >= 0 and drawn > np.log2(len(deck)):
            break
        seed = _scramble(seed)
        pick = drawn + np.int64(seed % np.uint64(len(deck) - drawn))
        j, deck[pick] = deck[pick], deck[drawn]
        table, cells, threshold = scratch[: levels[j] or 2], keep_cells(order[j : j + 1], weights)[0], np.nan
        if levels[j]:
            _tabulate(values[j], cells, labels, weights, table)
        else:
            threshold = _best_threshold(values[j], cells, labels, weights, table, logs, False)[0]
        if table.sum() == 0 or (levels[j] == 0 and np.isnan(threshold)):
            continue
        shares = table.sum(axis=1) / table.sum()
        for label in range(len(by_class)):
            unknown = by_class[label] - table[:, label].sum()
            for branch in range(len(table)):
                table[branch, label] += shares[branch] * unknown
        gain = _information(table, table.sum(), logs)[0]
        if gain > best_gain or (gain == best_gain and j < best):
            best, best_gain, best_threshold, best_shares = j, gain, threshold, shares
    return best, best_threshold, best_shares


@njit(cache=True)
def follow_branch(column: np.ndarray, threshold: float, branch: int, share: float, weights: np.ndarray) -> np.ndarray:
    """The weights that go down a branch: 0 is up to the threshold and 1 above it, or the category if that is NaN."""
    result = np.zeros(len(weights))
    for cell in range(len(weights)):
        if np.isnan(column[cell]):
            result[cell] = weights[cell] * share
        elif (column[cell] if np.isnan(threshold) else 1.0 * (column[cell] > threshold)) == branch:
            result[cell] = weights[cell]
    return result


@njit(cache=True)
def random_tree_votes(
    values: np.ndarray,
    order: np.ndarray,
    levels: np.ndarray,
    labels: np.ndarray,
    n_classes: int,
    samples: np.ndarray,
    seeds: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    """Sum the class shares that unpruned random trees, one per row of sample weights, give the test cells.

    Only branches that a test cell enters are grown. A node's draws depend on nothing but its path from the root,
    so the trees are the same whichever cells are asked about.
    """
    votes = np.zeros((test.shape[1], n_classes))
    logs = _log_table(len(labels))
    pending = [(samples[tree], np.ones(len(votes)), seeds[tree]) for tree in range(len(seeds))]
    while pending:
        weights, arriving, seed = pending.pop()
        by_class = np.zeros(n_classes)
        for cell in range(len(labels)):
            by_class[labels[cell]] += weights[cell]
        total = by_class.sum()
        ending = arriving
        if total >= 2 and by_class.max() < total - TOLERANCE:
            j, threshold, shares = _random_split(values, order, levels, labels, weights, by_class, logs, seed)
            ending = arriving if j < 0 else np.zeros(len(votes))
            for branch, share in enumerate(shares):
                entering = follow_branch(test[j], threshold, branch, share, arriving)
                if share == 0:
                    ending += entering
                elif entering.any():
                    below = follow_branch(values[j], threshold, branch, share, weights)
                    pending.append((below, entering, _scramble(seed ^ _scramble(np.uint64(branch)))))
        for reached in np.flatnonzero(ending):
            for label in range(n_classes):
                votes[reached, label] += ending[reached] * by_class[label] / total
    return votes
