"""The `shape` metric: L1 distance between square-rooted profiles of cable.

Axon and dendrites each give a profile along the upward axis and one of distance from the cell's vertical line.
The square root keeps dense tufts from drowning the sparse branches that tell types apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.topology.catalogue import PARTS, RINGS, SLICES

Floats = NDArray[np.float64]

BINS_PER_CELL = 24
MAX_BINS = 128
SIDEWAYS_WEIGHT = 0.5


class _Stored(NamedTuple):
    bottom: Floats
    top: Floats
    reach: Floats
    slices: list[Floats]
    rings: list[Floats]


def shape_vectors(measures: Floats, *, registered: bool, arbor: str = "cell", study: Floats | None = None) -> Floats:
    """One vector per row of stored `shape` measures, on bins fitted to the sizes of `study` (by default, the rows).

    Heights count from each cell's centre of mass, or from the common frame's origin if the cells are `registered`.
    A cell with no cable gets NaN.
    """
    study = measures if study is None else study
    if np.isnan(study[:, 0]).all():
        return np.full((len(measures), 1), np.nan)
    cells, fitted = _unpack(np.nan_to_num(measures), registered), _unpack(study[~np.isnan(study[:, 0])], registered)
    width = float(np.median(np.maximum(fitted.top - fitted.bottom, fitted.reach))) / BINS_PER_CELL
    heights = _edges(np.quantile(fitted.bottom, 0.01), np.quantile(fitted.top, 0.99), width)
    radii = _edges(0.0, np.quantile(fitted.reach, 0.99), width)
    profiles = []
    for part, slices, rings in zip(PARTS, cells.slices, cells.rings, strict=True):
        if arbor in (part, "cell"):
            profiles.append(_regroup(slices, cells.bottom, cells.top, heights))
            profiles.append(SIDEWAYS_WEIGHT * _regroup(rings, np.zeros(len(rings)), cells.reach, radii))
    return np.where(np.isnan(measures[:, :1]), np.nan, np.sqrt(np.hstack(profiles)))


def _unpack(measures: Floats, registered: bool) -> _Stored:
    bottom, top, centre, reach = measures[:, :4].T
    profiles = np.split(measures[:, 4:], np.cumsum([SLICES, SLICES, RINGS]), axis=1)
    origin = 0.0 if registered else centre
    return _Stored(bottom - origin, top - origin, reach, profiles[:2], profiles[2:])


def _edges(low: float, high: float, width: float) -> Floats:
    """Edges between bins; the first and last bins are open, so that one giant cell does not coarsen the rest."""
    return np.linspace(low, high, int(np.clip((high - low) / width, 1, MAX_BINS)) + 1)


def _regroup(lengths: Floats, low: Floats, high: Floats, edges: Floats) -> Floats:
    """Move each cell's own even bins, from `low` to `high`, onto common edges, and smooth them."""
    bins = lengths.shape[1]
    position = np.clip((edges - low[:, None]) / np.maximum(high - low, 1e-9)[:, None], 0, 1) * bins
    whole = np.minimum(position.astype(np.intp), bins - 1)
    running = lengths.cumsum(axis=1)
    below = np.take_along_axis(running, whole, 1) - (whole + 1 - position) * np.take_along_axis(lengths, whole, 1)
    regrouped = np.maximum(np.diff(below, prepend=0.0, append=running[:, -1:]), 0.0)
    padded = np.pad(regrouped, ((0, 0), (1, 1)), mode="edge")
    return (padded[:, :-2] + 2 * regrouped + padded[:, 2:]) / 4
