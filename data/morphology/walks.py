"""Compiled walks over an array of parents that may be in any order."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True)
def find_cycle(parent: NDArray[np.int32]) -> NDArray[np.int32]:
    """The points of one cycle, or none."""
    visitor = np.full(len(parent), -1, np.int32)
    cycle = np.empty(len(parent), np.int32)
    for start in range(len(parent)):
        point = start
        while point >= 0 and visitor[point] < 0:
            visitor[point] = start
            point = parent[point]
        if point >= 0 and visitor[point] == start:
            size = 0
            while size == 0 or point != cycle[0]:
                cycle[size] = point
                point = parent[point]
                size += 1
            return cycle[:size]
    return cycle[:0]


@njit(cache=True)
def depth_first(parent: NDArray[np.int32], ranked: NDArray[np.int64]) -> NDArray[np.int32]:
    """The points in depth-first order. Roots, and siblings, follow each other as they do in `ranked`."""
    size = len(parent)
    first_child = np.full(size + 1, -1, np.int32)  # the last entry stands for parent -1
    next_sibling = np.empty(size, np.int32)
    for rank in range(size - 1, -1, -1):
        point = ranked[rank]
        next_sibling[point] = first_child[parent[point]]
        first_child[parent[point]] = point
    order = np.empty(size, np.int32)
    point = first_child[-1]
    for place in range(size):
        order[place] = point
        if first_child[point] >= 0:
            point = first_child[point]
        else:
            while parent[point] >= 0 and next_sibling[point] < 0:
                point = parent[point]
            point = next_sibling[point]
    return order
