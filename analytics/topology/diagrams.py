"""0-dimensional persistence of the distance from the root, on a whole cell or one arbor.

The kernels call each other, so they stay in one file: numba's cache does not see changes in other files.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analytics.tree import APICAL, AXON, BASAL, SOMA, Tree

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]


def diagram(tree: Tree, arbor: str = "cell", function: str = "euclidean") -> Floats:
    """(birth, death) rows in µm, longest first. An absent arbor has no row.

    Pairs of the downward sweep, and each piece's pair from maximum to minimum, keep birth > death.
    """
    return graph_diagram(*arbor_graph(tree, in_arbor(tree, arbor), root_distances(tree, function)))


def in_arbor(tree: Tree, arbor: str) -> NDArray[np.bool_]:
    """Which points belong to `axon`, `dendrite` or the whole `cell`. The soma belongs to none."""
    if arbor == "axon":
        return tree.kind == AXON
    if arbor == "dendrite":
        return (tree.kind == BASAL) | (tree.kind == APICAL)
    return tree.kind != SOMA


def root_position(tree: Tree) -> Floats:
    """The centre of the soma, or the first point of a cell that has none."""
    soma = np.flatnonzero(tree.kind == SOMA)
    return tree.xyz[soma].mean(axis=0) if len(soma) else tree.xyz[0]


def root_distances(tree: Tree, function: str) -> Floats:
    """Each point's `euclidean` or `geodesic` distance from the root."""
    return _root_distances(tree.xyz, tree.kind, tree.parent, root_position(tree), function == "geodesic")


@njit(cache=True)
def _root_distances(xyz: Floats, kind: NDArray[np.int8], parent: Indices, root: Floats, geodesic: bool) -> Floats:
    distances = np.zeros(len(parent))
    for point, above in enumerate(parent):
        along_cable = geodesic and above >= 0
        if kind[point] == SOMA or (along_cable and kind[above] == SOMA):
            continue
        squared = 0.0
        for axis in range(3):
            squared += (xyz[point, axis] - (xyz[above, axis] if along_cable else root[axis])) ** 2
        distances[point] = np.sqrt(squared) + (distances[above] if along_cable else 0.0)
    return distances


def arbor_graph(tree: Tree, members: NDArray[np.bool_], distances: Floats) -> tuple[Indices, Floats]:
    """The forest that an arbor spans with the root: each vertex's parent and value.

    The soma is one vertex. A point hangs from its nearest ancestor in the arbor, or else from the root, so an
    axon that leaves a dendrite still reaches the soma. A detached piece stays a tree of its own.
    """
    return _arbor_graph(tree.kind, tree.parent, members, distances)


@njit(cache=True)
def _arbor_graph(
    kind: NDArray[np.int8], parent: Indices, members: NDArray[np.bool_], distances: Floats
) -> tuple[Indices, Floats]:
    links = np.full(len(parent) + 1, -1, np.int32)
    values = np.zeros(len(parent) + 1)
    vertex = np.empty(len(parent), np.int32)
    has_soma = (kind == SOMA).any()
    size = 1
    for point, above in enumerate(parent):
        if kind[point] == SOMA or (point == 0 and not has_soma):
            vertex[point] = 0
            continue
        vertex[point] = vertex[above] if above >= 0 else -1
        if members[point]:
            links[size], values[size] = vertex[point], distances[point]
            vertex[point] = size
            size += 1
    return links[:size], values[:size]


def graph_diagram(parent: Indices, values: Floats) -> Floats:
    """The diagram of any function on a forest whose parents precede their children, without pairs of zero length."""
    parent, values = _critical_points(parent, values)
    children = np.flatnonzero(parent >= 0)
    ends = values[children], values[parent[children]]
    rising, falling = children[np.argsort(np.maximum(*ends))], children[np.argsort(-np.minimum(*ends))]
    pairs = np.concatenate([_sweep(parent, values, rising), -_sweep(parent, -values, falling), _spans(parent, values)])
    return pairs[np.argsort(-np.abs(pairs[:, 0] - pairs[:, 1]))] + 0.0


@njit(cache=True)
def _critical_points(parent: Indices, values: Floats) -> tuple[Indices, Floats]:
    """Drop the points along which the function only rises or falls: they change no pair, and are most of a cell."""
    children = np.zeros(len(parent), np.int32)
    child = np.zeros(len(parent), np.int32)
    for point, above in enumerate(parent):
        if above >= 0:
            children[above] += 1
            child[above] = point
    kept_parent, kept_values = np.empty_like(parent), np.empty_like(values)
    stands_for = np.empty_like(parent)
    size = 0
    for point, above in enumerate(parent):
        ancestor = stands_for[above] if above >= 0 else -1
        if ancestor >= 0 and children[point] == 1:
            before, here, after = kept_values[ancestor], values[point], values[child[point]]
            if before <= here <= after or before >= here >= after:
                stands_for[point] = ancestor
                continue
        kept_parent[size], kept_values[size], stands_for[point] = ancestor, values[point], size
        size += 1
    return kept_parent[:size], kept_values[:size]


@njit(cache=True)
def _sweep(parent: Indices, values: Floats, order: NDArray[np.intp]) -> Floats:
    """Join components as the level rises past each link. The younger one dies."""
    eldest = np.arange(len(parent))
    pairs = np.empty((len(order), 2))
    size = 0
    for point in order:
        old, young = _find(eldest, point), _find(eldest, np.intp(parent[point]))
        if values[young] < values[old]:
            old, young = young, old
        eldest[young] = old
        level = max(values[point], values[parent[point]])
        if values[young] < level:
            pairs[size, 0], pairs[size, 1] = values[young], level
            size += 1
    return pairs[:size]


@njit(cache=True)
def _find(eldest: NDArray[np.intp], point: np.intp) -> np.intp:
    while eldest[point] != point:
        eldest[point] = eldest[eldest[point]]
        point = eldest[point]
    return point


@njit(cache=True)
def _spans(parent: Indices, values: Floats) -> Floats:
    """One pair from maximum to minimum for each tree of the forest."""
    high, low = values.copy(), values.copy()
    pairs = np.empty((len(parent), 2))
    size = 0
    for point in range(len(parent) - 1, -1, -1):
        above = parent[point]
        if above >= 0:
            high[above], low[above] = max(high[above], high[point]), min(low[above], low[point])
        elif high[point] > low[point]:
            pairs[size, 0], pairs[size, 1] = high[point], low[point]
            size += 1
    return pairs[:size]
