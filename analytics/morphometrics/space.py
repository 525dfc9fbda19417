"""Measures of how an arbor fills space: extent, hulls, Sholl, box counting, fan-in and density."""

import numpy as np

from analytics.morphometrics import cable
from analytics.morphometrics.arbor import Arbor, Floats
from analytics.morphometrics.branching import Values, norm
from analytics.morphometrics.declarations import (
    BOX_GRIDS,
    MAP_HEIGHTS,
    MAP_WIDTHS,
    PROFILE_HEIGHTS,
    PROFILE_STEP,
    PROFILE_WIDTHS,
    SECTORS,
    SHOLL_SHELLS,
    SHOLL_STEP,
)
from analytics.morphometrics.hulls import hull_sizes

SPHERES = np.ones(3)
FINE_STEP = 10  # µm: shells of 20, 50 and 100 µm are sums of these
FARTHEST_SHELL = 200_000  # µm


def space_measures(arbor: Arbor, hull_points: Floats) -> tuple[Values, Floats]:
    """The values of these families, by pattern, and the hull's corners. `hull_points` has the arbor's hull."""
    distance = norm(arbor.xyz)
    ascending = np.sort(arbor.xyz.T.copy(), axis=1)
    hulls, corners = _hulls(arbor, hull_points)
    values = _extent(arbor, distance, ascending) | hulls | _sholl(arbor, distance) | _fan_in(arbor)
    return values | {"box_dimension": _box_dimension(arbor, ascending[:, 0], ascending[:, -1])}, corners


def _extent(arbor: Arbor, distance: Floats, ascending: Floats) -> Values:
    total, piece = arbor.length.sum(), arbor.length[1:]
    is_traced = np.ones(len(distance), bool)
    is_traced[arbor.first[arbor.parent >= 0]] = False
    traced = np.sort(arbor.xyz[is_traced].T.copy(), axis=1)
    places = np.array([0.025, 0.975]) * (traced.shape[1] - 1)
    below = places.astype(int)
    low, high = (traced[:, below] + (places - below) * (traced[:, below + 1] - traced[:, below])).T
    return {
        "{extent}": high - low,
        "full_{extent}": ascending[:, -1] - ascending[:, 0],
        "max_euclidean_distance": distance.max(),
        "max_path_distance": arbor.path.max(),
        "mean_euclidean_distance": (piece * (distance[1:] + distance[:-1])).sum() / (2 * total),
        "mean_path_distance": (piece * (arbor.path[1:] - piece / 2)).sum() / total,
    }


def _hulls(arbor: Arbor, points: Floats) -> tuple[Values, Floats]:
    of_all, corners = hull_sizes(points)
    of_endings, _ = hull_sizes(arbor.xyz[arbor.last[arbor.daughters == 0]])
    area, perimeter, volume, surface = zip(of_all, of_endings, strict=True)
    return {
        "{hull}_area": area,
        "{hull}_perimeter": perimeter,
        "{hull}_volume": volume,
        "{hull}_surface": surface,
        "length_per_hull_area": arbor.length.sum() / area[0],
    }, corners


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
    is_node, total = arbor.daughters > 0, fine.sum()
    sections = np.array([np.count_nonzero(shells > 1e-12 * total) for shells in (by_50, by_100)])
    return {
        "sholl_crossings_{radius}": crossings[:SHOLL_SHELLS],
        "sholl_endings_{shell}": np.bincount(shell, ~is_node, SHOLL_SHELLS + 1),
        "sholl_nodes_{shell}": np.bincount(shell, is_node, SHOLL_SHELLS + 1),
        "sholl_length_{shell}": np.append(length[:SHOLL_SHELLS], length[SHOLL_SHELLS:].sum()),
        "sholl_peak": crossings.max(),
        "sholl_peak_radius": (crossings.argmax() + 1) * SHOLL_STEP if crossings.any() else np.nan,
        "sholl{step}_sections": sections,
        "sholl{step}_length_density": total / sections,
        "sholl{step}_node_density": np.count_nonzero(is_node) / sections,
        "sholl50_share_{shell50}": by_50[:3] / total,
        "sholl100_share_{shell100}": by_100[:3] / total,
    }


def _box_dimension(arbor: Arbor, low: Floats, high: Floats) -> float:
    """Each grid is the smallest that covers the arbor, and is centred on it, so that mirroring changes nothing."""
    sides = (high - low).max() / np.array(BOX_GRIDS)
    shapes = np.maximum(np.ceil((high - low) / sides[:, None] - 1e-9), 1).astype(np.int64)
    corners = (low + high - shapes * sides[:, None]) / 2
    held = [cable.boxes(arbor.xyz, arbor.length, *grid) for grid in zip(corners, sides, shapes, strict=True)]
    scale = np.log(BOX_GRIDS) - np.log(BOX_GRIDS).mean()
    return scale @ np.log(held) / (scale @ scale)


def fan_in_points(arbor: Arbor) -> tuple[Floats, Floats]:
    """Each point's distance from the vertical axis through the soma, and its height."""
    x, y, z = arbor.xyz.T
    return np.sqrt(x * x + z * z), y


def _fan_in(arbor: Arbor) -> Values:
    out, up = fan_in_points(arbor)
    length = np.sqrt(np.diff(out) ** 2 + np.diff(up) ** 2)[arbor.length[1:] > 0].sum()
    total = arbor.length.sum()
    return {
        "fan_in_length": length,
        "torsion_ratio": total / length,
        "fan_in_share_{sector}": cable.sectors(arbor.xyz, arbor.length, SECTORS) / total,
    }


def _coarsening(fine: tuple[int, ...], knots: tuple[int, ...]) -> Floats:
    """The matrix that shares each fine knot's length linearly between the coarse knots around it."""
    return np.array([np.interp(fine, knots, row) for row in np.eye(len(knots))])


_TO_MAP_ROWS = _coarsening(PROFILE_HEIGHTS, MAP_HEIGHTS)
_TO_MAP_COLUMNS = _coarsening(PROFILE_WIDTHS, MAP_WIDTHS).T


def density_measures(arbor: Arbor) -> Values:
    """The soma-centred map and profiles, each summing to 1."""
    grid = cable.deposit(arbor.xyz, arbor.length, float(PROFILE_STEP), len(PROFILE_HEIGHTS), len(PROFILE_WIDTHS))
    grid /= grid.sum()
    return {
        "density_y_{y}_x_{x}": _TO_MAP_ROWS @ grid @ _TO_MAP_COLUMNS,
        "depth_profile_{height}": grid.sum(axis=1),
        "side_profile_{width}": grid.sum(axis=0),
    }
