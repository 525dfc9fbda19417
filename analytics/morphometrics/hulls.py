"""An arbor's convex hulls. Qhull makes the solids, from as few points as can matter."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.spatial import ConvexHull, QhullError

from analytics.morphometrics.arbor import Arbor, Floats, Indices, Values


def hull_measures(arbor: Arbor) -> Values:
    """The hulls of all points and of the endings, by pattern."""
    endings = arbor.xyz[arbor.last[arbor.daughters == 0]]
    inner, points = _solid(endings), arbor.xyz
    if inner:
        points = points[_reaches_out(points, arbor.length, inner.equations)]
    solids = _solid(points), inner
    area, perimeter = zip(_flat_sizes(points), _flat_sizes(endings), strict=True)
    return {
        "{hull}_area": area,
        "{hull}_perimeter": perimeter,
        "{hull}_volume": [solid.volume if solid else np.nan for solid in solids],
        "{hull}_surface": [solid.area if solid else np.nan for solid in solids],
        "length_per_hull_area": arbor.total / area[0],
    }


def _solid(points: Floats) -> ConvexHull | None:
    try:
        return ConvexHull(points) if len(points) > 3 else None
    except QhullError:  # the points lie in a plane
        return None


def _flat_sizes(points: Floats) -> tuple[float, float]:
    return _ring_sizes(points, np.lexsort((points[:, 1], points[:, 0])))


@njit(cache=True)
def _reaches_out(xyz: Floats, length: Floats, faces: Floats) -> NDArray[np.bool_]:
    """Which points lie on or outside a solid. A point d µm inside vouches for the next d µm of its segment."""
    result = np.zeros(len(xyz), np.bool_)
    depth = 0.0
    for i in range(len(xyz)):
        depth -= length[i]
        if length[i] == 0 or depth < 1e-3:
            depth = np.inf
            for f in range(len(faces)):
                height = faces[f, 0] * xyz[i, 0] + faces[f, 1] * xyz[i, 1] + faces[f, 2] * xyz[i, 2] + faces[f, 3]
                depth = min(depth, -height)
            result[i] = depth < 1e-3
    return result


@njit(cache=True)
def _ring_sizes(points: Floats, by_x: Indices) -> tuple[float, float]:
    """Area and perimeter of the hull in x–y, by Andrew's monotone chain: a call of Qhull costs ten times this."""
    chain = np.empty(len(by_x), np.int64)
    area = perimeter = 0.0
    for backwards in (False, True):
        n = 0
        for k in range(len(by_x)):
            c = by_x[len(by_x) - 1 - k if backwards else k]
            while n >= 2:
                a, b = chain[n - 2], chain[n - 1]
                bx, by = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
                if bx * (points[c, 1] - points[a, 1]) > by * (points[c, 0] - points[a, 0]):
                    break
                n -= 1
            chain[n] = c
            n += 1
        for k in range(1, n):
            a, b = chain[k - 1], chain[k]
            area += (points[a, 0] - points[b, 0]) * (points[a, 1] + points[b, 1]) / 2
            perimeter += np.hypot(points[b, 0] - points[a, 0], points[b, 1] - points[a, 1])
    return (area, perimeter) if area > 1e-12 * perimeter**2 else (np.nan, np.nan)
