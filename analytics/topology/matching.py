"""Exact distances between diagrams, with the L∞ ground metric.

Write a pair as its midpoint m and half-length r. It costs r to send it to the diagonal, and |Δm| + |Δr| to match it
with another, so a match saves 2·min(r) − |Δm|. Few matches save anything, and none across the diagonal: upward and
downward pairs are matched apart, each on a sparse graph. The kernels call each other, so they stay in one file.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Side(NamedTuple):
    """The pairs on one side of the diagonal, by midpoint, and their half-lengths again from the longest down."""

    middle: Floats
    half: Floats
    ranked: Floats


Sides = tuple[Side, Side]


def sides(pairs: Floats) -> Sides:
    """A diagram made ready for comparing."""
    pairs = pairs[np.argsort(pairs.sum(axis=1), kind="stable")]
    middle, half = pairs.mean(axis=1), (pairs[:, 1] - pairs[:, 0]) / 2
    upward, downward = (Side(middle[h > 0], h[h > 0], -np.sort(-h[h > 0])) for h in (half, -half))
    return upward, downward


def wasserstein(first: Sides, second: Sides) -> float:
    """The 1-Wasserstein distance: Li et al.'s d_P."""
    return sum(_wasserstein(a.middle, a.half, b.middle, b.half) for a, b in zip(first, second, strict=True))


def wasserstein_floor(first: Sides, second: Sides) -> float:
    """A quick lower bound: the cost if midpoints did not matter."""
    return _rank_gaps(first[0].ranked, second[0].ranked)[0] + _rank_gaps(first[1].ranked, second[1].ranked)[0]


def bottleneck(first: Sides, second: Sides) -> float:
    """The bottleneck distance. gudhi sees only the few pairs that can raise it above its lower bound."""
    from gudhi import bottleneck_distance

    distance = bottleneck_floor(first, second)
    for a, b in reversed(list(zip(first, second, strict=True))):
        few = _decisive(a.middle, a.half, b.middle, b.half, distance)
        others = _decisive(b.middle, b.half, a.middle, a.half, distance)
        if len(few) or len(others):
            distance = max(distance, bottleneck_distance(few, others))
    return distance


def bottleneck_floor(first: Sides, second: Sides) -> float:
    """A quick lower bound: the cost if midpoints did not matter."""
    return max(_rank_gaps(first[0].ranked, second[0].ranked)[1], _rank_gaps(first[1].ranked, second[1].ranked)[1])


DISTANCES = {"wasserstein": (wasserstein, wasserstein_floor), "bottleneck": (bottleneck, bottleneck_floor)}


@njit(cache=True)
def _rank_gaps(first: Floats, second: Floats) -> tuple[float, float]:
    total, largest = 0.0, 0.0
    for rank in range(max(len(first), len(second))):
        gap = abs((first[rank] if rank < len(first) else 0.0) - (second[rank] if rank < len(second) else 0.0))
        total, largest = total + gap, max(largest, gap)
    return total, largest


@njit(cache=True)
def _decisive(middle: Floats, half: Floats, other_middle: Floats, other_half: Floats, floor: float) -> Floats:
    """Pairs too long to send to the diagonal, and those nearer than the diagonal to such a pair of the other cell."""
    long_middles = other_middle[other_half > floor]
    kept = np.empty((len(middle), 2))
    size = 0
    for pair in range(len(middle)):
        low, high = middle[pair] - half[pair], middle[pair] + half[pair]
        nearest = np.searchsorted(long_middles, low)
        if half[pair] > floor or (nearest < len(long_middles) and long_middles[nearest] <= high):
            kept[size, 0], kept[size, 1] = low, high
            size += 1
    return kept[:size]


@njit(cache=True)
def _wasserstein(middle: Floats, half: Floats, other_middle: Floats, other_half: Floats) -> float:
    starts, columns, savings = _worthwhile_matches(middle, half, other_middle, other_half)
    partners = _best_matching(starts, columns, savings, len(other_middle))
    unmatched = np.ones(len(middle), np.bool_)
    cost = 0.0
    for column, row in enumerate(partners):
        if row < 0:
            cost += other_half[column]
        else:
            cost += abs(middle[row] - other_middle[column]) + abs(half[row] - other_half[column])
            unmatched[row] = False
    return cost + half[unmatched].sum()


@njit(cache=True)
def _worthwhile_matches(
    middle: Floats, half: Floats, other_middle: Floats, other_half: Floats
) -> tuple[Indices, NDArray[np.int32], Floats]:
    """The matches that save something, as compressed sparse rows."""
    first, last = np.searchsorted(other_middle, middle - 2 * half), np.searchsorted(other_middle, middle + 2 * half)
    room = (last - first).sum() + 1
    starts, columns, savings = np.zeros(len(middle) + 1, np.intp), np.empty(room, np.int32), np.empty(room)
    size = 0
    for row in range(len(middle)):
        for column in range(first[row], last[row]):
            saving = 2 * min(half[row], other_half[column]) - abs(middle[row] - other_middle[column])
            columns[size], savings[size] = column, saving
            size += saving > 0
        starts[row + 1] = size
    return starts, columns, savings


@njit(cache=True)
def _best_matching(starts: Indices, columns: NDArray[np.int32], savings: Floats, width: int) -> Indices:
    """Each column's row, or -1, in the matching that saves most: the Hungarian method by shortest augmenting paths.

    Profits of rows and prices of columns are the dual variables. A path ends at a free column, or at a row whose
    profit has run out and which goes to the diagonal instead.
    """
    height = len(starts) - 1
    row_of, column_of = np.full(width, -1, np.intp), np.full(height, -1, np.intp)
    profit, price = np.zeros(height), np.zeros(width)
    distance, came_from, reached = np.full(width, np.inf), np.empty(width, np.intp), np.empty(width, np.intp)
    for source in range(height):
        row, so_far, limit, last_row, last_column = source, -np.inf, 0.0, source, -1
        n_reached = n_settled = 0
        while True:
            base = 0.0 if row == source else so_far + profit[row]
            if base < limit:
                limit, last_row, last_column = base, row, -1
            for edge in range(starts[row], starts[row + 1]):
                column = columns[edge]
                length = max(base + price[column] - savings[edge], so_far)
                if length < limit and length < distance[column]:
                    if row_of[column] < 0:
                        limit, last_row, last_column = length, row, column
                        continue
                    if distance[column] == np.inf:
                        reached[n_reached] = column
                        n_reached += 1
                    distance[column], came_from[column] = length, row
            so_far, nearest = limit, -1
            for place in range(n_settled, n_reached):
                if distance[reached[place]] < so_far:
                    so_far, nearest = distance[reached[place]], place
            if nearest < 0:
                break
            reached[n_settled], reached[nearest] = reached[nearest], reached[n_settled]
            row = row_of[reached[n_settled]]
            n_settled += 1

        profit[source] = -limit
        for place in range(n_reached):
            column = reached[place]
            if place < n_settled:
                price[column] += limit - distance[column]
                profit[row_of[column]] -= limit - distance[column]
            distance[column] = np.inf
        while True:
            freed, column_of[last_row] = column_of[last_row], last_column
            if last_column >= 0:
                row_of[last_column] = last_row
            if last_row == source:
                break
            last_row, last_column = came_from[freed], freed
    return row_of
