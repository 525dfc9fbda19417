"""How a cell's cable is spread up and down and sideways: what the `shape` metric needs from a reconstruction."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analytics.topology.catalogue import RINGS, SHAPE, SLICES
from analytics.topology.diagrams import Floats, Indices
from analytics.tree import AXON, SOMA, Tree


def shape_measures(tree: Tree) -> Floats:
    """The values of `catalogue.SHAPE`, all NaN for a cell with no cable.

    Bins span the cell's own extent, so they hold any size and position and can be regrouped for any study.
    """
    values = _profiles(tree.xyz, tree.kind, tree.parent, SLICES, RINGS)
    return values if len(values) else np.full(len(SHAPE), np.nan)


@njit(cache=True)
def _profiles(xyz: Floats, kind: NDArray[np.int8], parent: Indices, n_slices: int, n_rings: int) -> Floats:
    lengths, centre = _cable(xyz, kind, parent)
    links = np.flatnonzero(lengths)
    if not len(links):
        return np.empty(0)
    sideways = np.sqrt((xyz[:, 0] - centre[0]) ** 2 + (xyz[:, 2] - centre[2]) ** 2)
    bottom, top, reach = np.inf, -np.inf, 0.0
    for point in links:
        for end in (point, np.intp(parent[point])):
            bottom, top, reach = min(bottom, xyz[end, 1]), max(top, xyz[end, 1]), max(reach, sideways[end])

    slices, rings = np.zeros((2, n_slices)), np.zeros((2, n_rings))
    longest_piece = max(top - bottom, reach) / (8 * n_slices)
    for point in links:
        above, part = parent[point], 0 if kind[point] == AXON else 1
        pieces = int(lengths[point] / longest_piece) + 1
        for piece in range(pieces):
            along = (piece + 0.5) / pieces
            x = xyz[above, 0] + along * (xyz[point, 0] - xyz[above, 0]) - centre[0]
            y = xyz[above, 1] + along * (xyz[point, 1] - xyz[above, 1]) - bottom
            z = xyz[above, 2] + along * (xyz[point, 2] - xyz[above, 2]) - centre[2]
            slices[part, _bin(y, top - bottom, n_slices)] += lengths[point] / pieces
            rings[part, _bin(np.sqrt(x * x + z * z), reach, n_rings)] += lengths[point] / pieces
    return np.concatenate((np.array([bottom, top, centre[1], reach]), slices.ravel(), rings.ravel()))


@njit(cache=True)
def _cable(xyz: Floats, kind: NDArray[np.int8], parent: Indices) -> tuple[Floats, Floats]:
    """The length of cable between each point and its parent, and the centre of mass of all of it."""
    lengths, moment = np.zeros(len(parent)), np.zeros(3)
    for point, above in enumerate(parent):
        if above >= 0 and kind[point] != SOMA and kind[above] != SOMA:
            for axis in range(3):
                lengths[point] += (xyz[point, axis] - xyz[above, axis]) ** 2
            lengths[point] = np.sqrt(lengths[point])
            for axis in range(3):
                moment[axis] += lengths[point] * (xyz[point, axis] + xyz[above, axis]) / 2
    return lengths, moment / max(lengths.sum(), 1e-300)


@njit(cache=True)
def _bin(position: float, extent: float, bins: int) -> int:
    return min(max(int(position / extent * bins), 0), bins - 1) if extent > 0 else 0
