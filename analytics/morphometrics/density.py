"""Soma-centred density maps and profiles."""

import numpy as np

from analytics.morphometrics.arbor import Floats, Values
from analytics.morphometrics.declarations import MAP_HEIGHTS, MAP_WIDTHS, PROFILE_HEIGHTS, PROFILE_STEP, PROFILE_WIDTHS
from analytics.morphometrics.samples import Samples, deposit


def _coarsening(fine: tuple[int, ...], knots: tuple[int, ...]) -> Floats:
    """The matrix that shares each fine knot's length linearly between the coarse knots around it."""
    return np.array([np.interp(fine, knots, row) for row in np.eye(len(knots))])


_TO_MAP_ROWS = _coarsening(PROFILE_HEIGHTS, MAP_HEIGHTS)
_TO_MAP_COLUMNS = _coarsening(PROFILE_WIDTHS, MAP_WIDTHS).T


def density_measures(samples: Samples) -> Values:
    """The map and the two profiles, by pattern. Each sums to 1."""
    grid = deposit(samples.xyz, samples.weight, float(PROFILE_STEP), len(PROFILE_HEIGHTS), len(PROFILE_WIDTHS))
    grid /= grid.sum()
    return {
        "density_y_{y}_x_{x}": _TO_MAP_ROWS @ grid @ _TO_MAP_COLUMNS,
        "depth_profile_{height}": grid.sum(axis=1),
        "side_profile_{width}": grid.sum(axis=0),
    }
