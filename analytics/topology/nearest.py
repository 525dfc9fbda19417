"""Exact nearest neighbours, with no distance matrix. Of equally near cells the earlier row comes first."""

from bisect import insort
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Item = TypeVar("Item")

# Bounds are loosened by this factor, so that rounding cannot hide a neighbour.
SLACK = 1 - 1e-9
SKETCH = 16


class Nearest(NamedTuple):
    """A row per cell and a column per rank. Where there are too few neighbours, the row number is -1."""

    neighbour: Indices
    distance: Floats

    @classmethod
    def none(cls, cells: int, k: int) -> "Nearest":
        return cls(np.full((cells, k), -1, dtype=np.intp), np.full((cells, k), np.inf))


class VectorIndex:
    """Vectors under the L1 or L2 norm. A row with a NaN has no neighbours and is nobody's.

    Summing adjacent entries can only bring vectors closer, and for smooth profiles not by much. So a search walks
    outwards along the sum of all entries, tries a sketch of a few sums next, and measures only the cells that pass.
    """

    def __init__(self, vectors: Floats, norm: int) -> None:
        known = np.flatnonzero(np.isfinite(vectors).all(axis=1))
        keys = _summed(vectors[known], 1, norm)[:, 0]
        order = np.argsort(keys, kind="stable")
        self._keys, self._rows, self._norm = keys[order], known[order], norm
        self._points = np.ascontiguousarray(vectors[self._rows])
        self._sketches = _summed(self._points, SKETCH, norm)
        self._places = np.full(len(vectors), -1)
        self._places[self._rows] = np.arange(len(known))

    def nearest(self, rows: Indices, k: int) -> Nearest:
        found = Nearest.none(len(rows), k)
        _search(self._points, self._sketches, self._keys, self._rows, self._places[rows], self._norm == 2, *found)
        return found._replace(distance=found.distance ** (1 / self._norm))


def _summed(points: Floats, groups: int, norm: int) -> Floats:
    parts = np.array_split(points, groups, axis=1)
    return np.column_stack([part.sum(axis=1) / max(part.shape[1], 1) ** (1 - 1 / norm) for part in parts])


@njit(cache=True, fastmath={"reassoc"}, inline="always")
def _gap(points: Floats, first: int, second: int, width: int, squared: bool) -> float:
    total = 0.0
    for axis in range(width):
        difference = abs(points[first, axis] - points[second, axis])
        total += difference * difference if squared else difference
    return total


@njit(cache=True, fastmath={"reassoc"})
def _search(
    points: Floats,
    sketches: Floats,
    keys: Floats,
    rows: Indices,
    places: Indices,
    squared: bool,
    index: Indices,
    distance: Floats,
) -> None:
    last = index.shape[1] - 1
    for query in np.argsort(places):
        place, worst = places[query], np.inf
        if place < 0:
            continue
        for step, stop in ((1, len(keys)), (-1, -1)):
            for other in range(place + step, stop, step):
                gap = abs(keys[other] - keys[place])
                if (gap * gap if squared else gap) * SLACK > worst:
                    break
                if _gap(sketches, place, other, SKETCH, squared) * SLACK > worst:
                    continue
                total, rank = _gap(points, place, other, points.shape[1], squared), last + 1
                while rank and (total, rows[other]) < (distance[query, rank - 1], index[query, rank - 1]):
                    rank -= 1
                    if rank < last:
                        distance[query, rank + 1], index[query, rank + 1] = distance[query, rank], index[query, rank]
                    distance[query, rank], index[query, rank] = total, rows[other]
                worst = distance[query, last]


def nearest_by_bound(
    items: Sequence[Item],
    rows: Indices,
    k: int,
    distance: Callable[[Item, Item], float],
    floor: Callable[[Item, Item], float],
) -> Nearest:
    """For a costly `distance` with a cheap lower bound: try cells by their bound until it passes the k-th distance."""
    found = Nearest.none(len(rows), k)
    for query, row in enumerate(rows):
        best: list[tuple[float, int]] = []
        for bound, other in sorted((floor(items[row], item), n) for n, item in enumerate(items) if n != row):
            if len(best) >= k and bound * SLACK > best[k - 1][0]:
                break
            insort(best, (distance(items[row], items[other]), other))
        for rank, (length, other) in enumerate(best[:k]):
            found.distance[query, rank], found.neighbour[query, rank] = length, other
    return found
