"""Measures of how an arbor fills space: extent, Sholl, box counting and fan-in."""

import numpy as np

from analytics.morphometrics import cable
from analytics.morphometrics.arbor import Arbor, Floats, Values
from analytics.morphometrics.branching import norm
from analytics.morphometrics.declarations import BOX_GRIDS, SECTORS, SHOLL_SHELLS, SHOLL_STEP
from analytics.morphometrics.samples import Samples, boxes, resample, sectors

SPHERES = np.ones(3)
FINE_STEP = 10  # µm: shells of 20, 50 and 100 µm are sums of these
FARTHEST_SHELL = 200_000  # µm

_CENTRAL_95 = np.array([0.025, 0.975])
_GRIDS = np.array(BOX_GRIDS)
_LOG_GRIDS = np.log(_GRIDS) - np.log(_GRIDS).mean()
_SECTOR_BORDERS = np.cos(np.arange(1, SECTORS) * np.pi / SECTORS)


def space_measures(arbor: Arbor, samples: Samples) -> Values:
    """The values of these families, by pattern."""
    distance = norm(arbor.xyz)
    return _extent(arbor, samples, distance) | _sholl(arbor, distance) | _fan_in(arbor, samples)


def _extent(arbor: Arbor, samples: Samples, distance: Floats) -> Values:
    ascending, repeats = arbor.xyz.T.copy(), arbor.first[arbor.parent >= 0]
    ascending[:, repeats] = np.inf
    ascending.sort(axis=1)
    top = len(distance) - len(repeats) - 1
    below, beyond = (_CENTRAL_95 * top).astype(int), (_CENTRAL_95 * top) % 1
    central = ascending[:, below] * (1 - beyond) + ascending[:, below + 1] * beyond
    low, high = ascending[:, 0], ascending[:, top]
    return {
        "{extent}": central[:, 1] - central[:, 0],
        "full_{extent}": high - low,
        "max_euclidean_distance": distance.max(),
        "max_path_distance": arbor.path.max(),
        "mean_euclidean_distance": (samples.weight * norm(samples.xyz)).sum() / arbor.total,
        "mean_path_distance": (arbor.segment_length * (arbor.path[arbor.last] - arbor.segment_length / 2)).sum()
        / arbor.total,
        "box_dimension": _box_dimension(arbor, low, high),
    }


def sholl(arbor: Arbor, reach: float) -> tuple[Floats, Floats]:
    """Length per fine shell, and crossings of each sphere at the Sholl step, out to a whole 100 µm past `reach`."""
    count = (int(min(reach, FARTHEST_SHELL) // 100) + 1) * 100 // FINE_STEP
    length, crossings = cable.shells(arbor.xyz, arbor.length, SPHERES, float(FINE_STEP), count)
    stride = SHOLL_STEP // FINE_STEP
    return length, crossings[stride - 1 :: stride]


def pooled(fine: Floats, step: int) -> Floats:
    """Fine shells summed into shells of `step` µm."""
    return fine.reshape(-1, step // FINE_STEP).sum(axis=1)


def _sholl(arbor: Arbor, distance: Floats) -> Values:
    fine, crossings = sholl(arbor, max(distance.max(), SHOLL_STEP * SHOLL_SHELLS))
    length, by_50, by_100 = (pooled(fine, step) for step in (SHOLL_STEP, 50, 100))
    shell = np.minimum(distance[arbor.last] // SHOLL_STEP, SHOLL_SHELLS).astype(int)
    is_node, total, peak = arbor.daughters > 0, arbor.total, crossings.argmax()
    sections = np.array([np.count_nonzero(shells > 1e-12 * total) for shells in (by_50, by_100)])
    return {
        "sholl_crossings_{radius}": crossings[:SHOLL_SHELLS],
        "sholl_endings_{shell}": np.bincount(shell, ~is_node, SHOLL_SHELLS + 1),
        "sholl_nodes_{shell}": np.bincount(shell, is_node, SHOLL_SHELLS + 1),
        "sholl_length_{shell}": np.add.reduceat(length, np.arange(SHOLL_SHELLS + 1)),
        "sholl_peak": crossings[peak],
        "sholl_peak_radius": (peak + 1) * SHOLL_STEP if crossings[peak] else np.nan,
        "sholl{step}_sections": sections,
        "sholl{step}_length_density": total / sections,
        "sholl{step}_node_density": np.count_nonzero(is_node) / sections,
        "sholl50_share_{shell50}": by_50[:3] / total,
        "sholl100_share_{shell100}": by_100[:3] / total,
    }


def _box_dimension(arbor: Arbor, low: Floats, high: Floats) -> float:
    """Each grid is the smallest that covers the arbor, and is centred on it, so that mirroring changes nothing."""
    sides = (high - low).max() * (1 + 1e-7) / _GRIDS  # a hair wider, to keep the borders off a tracing's voxel lattice
    shapes = np.maximum(np.ceil((high - low) / sides[:, None]), 1).astype(np.int64)
    corners = (low + high - shapes * sides[:, None]) / 2
    points = resample(arbor, sides[-1] / 4).xyz
    held = [boxes(points, *grid) for grid in zip(corners, sides, shapes, strict=True)]
    return _LOG_GRIDS @ np.log(held) / (_LOG_GRIDS @ _LOG_GRIDS)


def _fan_in(arbor: Arbor, samples: Samples) -> Values:
    length = cable.fan_in_length(arbor.xyz, arbor.length)
    return {
        "fan_in_length": length,
        "torsion_ratio": arbor.total / length,
        "fan_in_share_{sector}": sectors(samples.xyz, samples.weight, _SECTOR_BORDERS) / arbor.total,
    }
