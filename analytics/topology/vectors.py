"""Diagrams as vectors and images."""

import numpy as np
from numba import njit

from analytics.topology.catalogue import ARBORS, FUNCTIONS, SIGMA_UM, STORED_GRIDS_UM, SUMMARIES
from analytics.topology.diagrams import Floats, arbor_graph, graph_diagram, in_arbor, root_distances
from analytics.tree import Tree

PAPER_SAMPLES = 100


def persistence_measures(tree: Tree) -> Floats:
    """The values of `catalogue.PERSISTENCE`. An absent arbor's are NaN."""
    distances = {function: root_distances(tree, function) for function in FUNCTIONS}
    values = []
    for arbor in ARBORS:
        members = in_arbor(tree, arbor)
        for function in FUNCTIONS:
            pairs = graph_diagram(*arbor_graph(tree, members, distances[function]))
            values.append(_stored_values(pairs, np.array(STORED_GRIDS_UM[function], dtype=float)))
    return np.concatenate(values)


def _stored_values(pairs: Floats, grid: Floats) -> Floats:
    if not len(pairs):
        return np.full(len(SUMMARIES) + len(grid), np.nan)
    lengths = pair_lengths(pairs)
    shares = lengths / lengths.sum()
    median = (lengths[len(lengths) // 2] + lengths[(len(lengths) - 1) // 2]) / 2
    summaries = [len(pairs), lengths.sum(), lengths[0], median, pairs.max(), 0.0 - shares @ np.log(shares)]
    return np.concatenate([summaries, _sum_gaussians(np.minimum(pairs[:, 0], grid[-1]), lengths, grid, SIGMA_UM)])


def pair_lengths(pairs: Floats) -> Floats:
    """Each pair's persistence."""
    return np.abs(pairs[:, 0] - pairs[:, 1])


def paper_grid(reach: float) -> Floats:
    """Li et al.'s sampling points, given the greatest value in any of the study's diagrams."""
    return np.linspace(0.0, reach, PAPER_SAMPLES)


def persistence_vector(pairs: Floats, grid: Floats) -> Floats:
    """Li et al.'s vector: Gaussians centred on the births and weighted by persistence, sampled on an even grid."""
    return _sum_gaussians(pairs[:, 0].copy(), pair_lengths(pairs), grid, SIGMA_UM)


def persistence_image(pairs: Floats, grid: Floats, sigma: float) -> Floats:
    """The same sum in two dimensions, indexed by birth and then death."""
    births, deaths = (np.exp(-0.5 * ((ends[:, None] - grid) / sigma) ** 2) for ends in pairs.T)
    return (births.T * pair_lengths(pairs)) @ deaths


@njit(cache=True)
def _sum_gaussians(centres: Floats, weights: Floats, grid: Floats, sigma: float) -> Floats:
    """On an even grid the ratio of neighbouring samples changes by a constant factor, which saves most calls to exp."""
    total = np.zeros(len(grid))
    step = (grid[1] - grid[0]) / sigma
    factor = np.exp(-step * step)
    for pair in range(len(centres)):
        nearest = min(max(round((centres[pair] - grid[0]) / sigma / step), 0), len(grid) - 1)
        offset = (grid[nearest] - centres[pair]) / sigma
        peak = weights[pair] * np.exp(-0.5 * offset * offset)
        total[nearest] += peak
        for direction, stop in ((1, len(grid)), (-1, -1)):
            value, ratio = peak, np.exp(-step * (direction * offset + step / 2))
            for sample in range(nearest + direction, stop, direction):
                value *= ratio
                if value < 1e-20:
                    break
                total[sample] += value
                ratio *= factor
    return total
