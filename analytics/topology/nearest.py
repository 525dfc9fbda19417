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
BLOCK = 8


class Nearest(NamedTuple):
    """A row per cell and a column per rank. Where there are too few neighbours, the index is -1."""

    index: Indices
    distance: Floats

    @classmethod
    def none(cls, cells: int, k: int) -> "Nearest":
        return cls(np.full((cells, k), -1, dtype=np.intp), np.full((cells, k), np.inf))


class VectorIndex:
    """Vectors under the L1 or L2 norm, sorted along a direction that bounds their distance from below.

    A search walks outwards from the cell until that bound exceeds its k-th distance, and abandons each sum early.
    A row with a NaN has no neighbours and is nobody's.
    """

    def __init__(self, vectors: Floats, norm: int) -> None:
        known = np.flatnonzero(np.isfinite(vectors).all(axis=1))
        points = vectors[known]
        if norm == 2 and len(known):
            points = points - points.mean(axis=0)
            points = points @ np.linalg.eigh(points.T @ points).eigenvectors[:, ::-1]
        keys = points[:, 0] if norm == 2 else points.sum(axis=1)
        order = np.argsort(keys, kind="stable")
        points = np.pad(points[order], ((0, 0), (0, -points.shape[1] % BLOCK)))
        blocks = points.reshape(len(points), points.shape[1] // BLOCK, BLOCK).swapaxes(0, 1)
        widest_first = np.argsort(-blocks.var(axis=1).sum(axis=1), kind="stable") if len(known) else slice(None)
        self._blocks = np.ascontiguousarray(blocks[widest_first])
        self._keys, self._rows, self._norm = keys[order], known[order], norm
        self._places = np.full(len(vectors), -1)
        self._places[self._rows] = np.arange(len(known))

    def nearest(self, rows: Indices, k: int) -> Nearest:
        found = Nearest.none(len(rows), k)
        _search(self._blocks, self._keys, self._rows, self._places[rows], self._norm == 2, *found)
        return found._replace(distance=found.distance ** (1 / self._norm))


@njit(cache=True, fastmath={"reassoc", "contract"})
def _search(
    blocks: Floats, keys: Floats, rows: Indices, places: Indices, squared: bool, index: Indices, distance: Floats
) -> None:
    last = index.shape[1] - 1
    for query in np.argsort(places):
        place = places[query]
        if place < 0:
            continue
        own, worst = blocks[:, place].copy(), np.inf
        for step, stop in ((1, len(keys)), (-1, -1)):
            for other in range(place + step, stop, step):
                gap = abs(keys[other] - keys[place])
                if (gap * gap if squared else gap) * SLACK > worst:
                    break
                total = 0.0
                for block in range(len(blocks)):
                    for axis in range(BLOCK):
                        difference = own[block, axis] - blocks[block, other, axis]
                        total += difference * difference if squared else abs(difference)
                    if total > worst:
                        break
                if total > worst:
                    continue
                rank = last + 1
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
            found.distance[query, rank], found.index[query, rank] = length, other
    return found
