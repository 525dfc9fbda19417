"""Convex hulls, by Qhull."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.spatial import ConvexHull


def convex_hull(points: NDArray[np.float64]) -> "ConvexHull | None":
    """The hull, or None where the points span fewer dimensions than they have."""
    from scipy.spatial import ConvexHull, QhullError

    if len(points) <= points.shape[1]:
        return None
    try:
        return ConvexHull(points)
    except QhullError:
        return None


def hull_sizes(points: NDArray[np.float64]) -> tuple[list[float], NDArray[np.float64]]:
    """Area and perimeter in x–y, volume and surface; and a subset of the points that has the same hulls."""
    solid = convex_hull(points)
    corners = points[solid.vertices] if solid else points
    flat = convex_hull(corners[:, :2])
    sizes = [size for hull in (flat, solid) for size in ((hull.volume, hull.area) if hull else (math.nan, math.nan))]
    return sizes, corners
