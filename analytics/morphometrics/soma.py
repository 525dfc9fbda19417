"""Where the soma is, and its size and shape."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from analytics.tree import SOMA, Tree


def centre(tree: Tree) -> NDArray[np.float64]:
    """The middle point of a three-point soma, else the mean of the soma's points, else the largest piece's root."""
    points = np.flatnonzero(tree.kind == SOMA)
    if len(points) == 3 and (tree.parent[points[1:]] == points[0]).all():
        return tree.xyz[points[0]]
    if len(points):
        return tree.xyz[points].mean(axis=0)
    root = np.where(tree.parent < 0, np.arange(len(tree.parent)), tree.parent)
    while not np.array_equal(root, further := root[root]):
        root = further
    return tree.xyz[np.bincount(root).argmax()]


def soma_measures(tree: Tree) -> dict[str, float]:
    """Those of the soma's measures that are defined.

    A line of soma points is an outline if it encloses more than its own thickness covers; else it is a stack of cones.
    """
    points = np.flatnonzero(tree.kind == SOMA)
    if len(points) in (1, 3):
        return {"soma_surface": 4 * math.pi * float(tree.radius[points[0]]) ** 2 or math.nan}
    linked = points[np.isin(tree.parent[points], points)]
    parents = tree.parent[linked]
    near, far = tree.radius[parents], tree.radius[linked]
    length = np.linalg.norm(tree.xyz[linked] - tree.xyz[parents], axis=1)
    line = _line(points.tolist(), tree.parent[points].tolist())
    shape = _outline_measures(tree.xyz[line]) if len(line) > 3 else {}
    if shape and shape["soma_area"] > (near + far) @ length:
        return shape | {"soma_surface": 4 * shape["soma_area"]}
    return {"soma_surface": math.pi * float((near + far) @ np.hypot(length, far - near)) or math.nan}


def _line(points: list[int], parents: list[int]) -> list[int]:
    """The points from one end to the other, if they form one unbranched line; else none."""
    line = deque(points[:1])
    for point, parent in zip(points[1:], parents[1:], strict=True):
        if parent == line[-1]:
            line.append(point)
        elif parent == line[0]:
            line.appendleft(point)
        else:
            return []
    return list(line)


def _outline_measures(outline: NDArray[np.float64]) -> dict[str, float]:
    """The outline is seen along the axis that shows most of it: z, unless the cell was turned."""
    from scipy.spatial import ConvexHull  # here, because those who only want `centre` need not pay for it

    outline = outline - outline.mean(axis=0)
    areas = np.abs(np.cross(outline, np.roll(outline, -1, axis=0)).sum(axis=0)) / 2
    area, points = float(areas.max()), np.delete(outline, areas.argmax(), axis=1)
    perimeter = float(np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1).sum())
    if area <= 1e-6 * perimeter**2:
        return {}
    hull = ConvexHull(points)
    corners = points[hull.vertices]
    widest = max(float(np.hypot(*(corners - corner).T).max()) for corner in corners)
    narrowest = min(float(np.ptp(corners @ normal)) for normal in hull.equations[:, :2])
    roundness = 4 * area / (math.pi * widest**2)
    return {
        "soma_area": area,
        "soma_perimeter": perimeter,
        "soma_max_feret": widest,
        "soma_min_feret": narrowest,
        "soma_aspect_ratio": widest / narrowest,
        "soma_compactness": math.sqrt(roundness),
        "soma_roundness": roundness,
        "soma_form_factor": 4 * math.pi * area / perimeter**2,
        "soma_convexity": hull.area / perimeter,
        "soma_solidity": area / hull.volume,
    }
