"""Cut an arbor out of a tree, and lay it out segment by segment."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from analytics.tree import APICAL, AXON, BASAL, SOMA, Tree

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Values = dict[str, ArrayLike]  # by the pattern that declares them

SHORTEST = 1e-6  # µm: an arbor with less cable is empty


class Arbor(NamedTuple):
    """The cable of one part of a cell, with the soma's centre as origin.

    Segment s is the line through `xyz[offset[s]:offset[s + 1]]`, so a node is repeated at the start of each daughter.
    """

    xyz: Floats
    radius: Floats
    length: Floats  # of the piece that ends at each point: 0 at a segment's start
    path: Floats  # from the soma to each point
    offset: Indices
    parent: Indices  # of each segment: an earlier one, or -1
    order: Indices  # centrifugal: 1 for a tree's first segment
    daughters: Indices  # how many
    origin: Indices  # the point at which each segment's tree starts
    first: Indices  # each segment's first point
    last: Indices
    segment_length: Floats
    total: np.float64


def parts(kind: NDArray[np.int8]) -> dict[str, NDArray[np.bool_]]:
    """Which points make the axon, the dendrites and the whole cell."""
    return {"axon": kind == AXON, "dendrite": (kind == BASAL) | (kind == APICAL), "cell": kind != SOMA}


def arbors(tree: Tree, centre: Floats, members: dict[str, NDArray[np.bool_]]) -> dict[str, Arbor]:
    """The arbor of each set of `members` that has any length.

    A piece has the type of its far point, so an axon that leaves a dendrite starts on that dendrite.
    """
    xyz = np.ascontiguousarray(tree.xyz - centre, dtype=np.float64)
    radius = np.ascontiguousarray(tree.radius, dtype=np.float64)
    is_cable = tree.kind != SOMA
    parent = np.where(is_cable & is_cable[tree.parent], tree.parent, -1).astype(np.int64)
    length, path = _lengths(xyz, parent)
    found = {}
    for part, is_member in members.items():
        points, offset, above, order, daughters, origin = _segments(parent, is_member)
        pieces, first = length[points], offset[:-1]
        pieces[first] = 0
        if (total := pieces.sum()) > SHORTEST:
            found[part] = Arbor(
                xyz=xyz.take(points, axis=0),
                radius=radius[points],
                length=pieces,
                path=path[points],
                offset=offset,
                parent=above,
                order=order,
                daughters=daughters,
                origin=origin,
                first=first,
                last=offset[1:] - 1,
                segment_length=np.add.reduceat(pieces, first),
                total=total,
            )
    return found


@njit(cache=True)
def _lengths(xyz: Floats, parent: Indices) -> tuple[Floats, Floats]:
    length, path = np.zeros(len(parent)), np.zeros(len(parent))
    for i, p in enumerate(parent):
        if p >= 0:
            x, y, z = xyz[i, 0] - xyz[p, 0], xyz[i, 1] - xyz[p, 1], xyz[i, 2] - xyz[p, 2]
            length[i] = np.sqrt(x * x + y * y + z * z)
            path[i] = path[p] + length[i]
    return length, path


@njit(cache=True)
def _segments(parent: Indices, is_member: NDArray[np.bool_]) -> tuple[Indices, ...]:
    """The members' points segment by segment, then Arbor's `offset`, `parent`, `order`, `daughters` and `origin`."""
    n = len(parent)
    children, child = np.zeros(n, np.int64), np.empty(n, np.int64)
    for i, p in enumerate(parent):
        if p >= 0 and is_member[i]:
            children[p] += 1
            child[p] = i
    points, offset, closed = np.empty(2 * n, np.int64), np.zeros(n + 1, np.int64), np.empty(n, np.int64)
    above, order = np.empty(n, np.int64), np.empty(n, np.int64)
    daughters, origin = np.empty(n, np.int64), np.empty(n, np.int64)
    s = filled = 0
    for i, p in enumerate(parent):
        starts_tree = p < 0 or not is_member[p]
        if not is_member[i] or not (starts_tree or children[p] > 1):
            continue
        if starts_tree:
            above[s], order[s], origin[s] = -1, 1, filled
        else:
            above[s], order[s], origin[s] = closed[p], order[closed[p]] + 1, origin[closed[p]]
        if p >= 0:
            points[filled] = p
            filled += 1
        point = i
        while True:
            points[filled] = point
            filled += 1
            if children[point] != 1:
                break
            point = child[point]
        closed[point], daughters[s] = s, children[point]
        s += 1
        offset[s] = filled
    return points[:filled], offset[: s + 1], above[:s], order[:s], daughters[:s], origin[:s]
