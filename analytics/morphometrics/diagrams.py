"""The data behind a cell's Sholl curve, dendrogram and fan-in diagram.

`arbor` is "axon", "dendrite", or "other" for cable of any other type. Lines come in drawing order, broken by nulls.
"""

import numpy as np
import polars as pl

from analytics.morphometrics import soma
from analytics.morphometrics.arbor import Arbor, Floats, Indices, arbors, parts
from analytics.morphometrics.branching import endings_below, norm
from analytics.morphometrics.declarations import SHOLL_STEP
from analytics.morphometrics.space import pooled, sholl
from analytics.tree import Tree

_LINES = pl.Schema({"arbor": pl.String(), "x": pl.Float64(), "y": pl.Float64()})
_SHOLL = pl.Schema({"arbor": pl.String(), "radius": pl.Int64(), "crossings": pl.Int64(), "length": pl.Float64()})


def sholl_curve(tree: Tree) -> pl.DataFrame:
    """Crossings of each sphere and length in the shell inside it, out to the first sphere that holds the arbor."""
    frames = [pl.DataFrame(schema=_SHOLL)]
    for name, arbor in _arbors(tree).items():
        reach = norm(arbor.xyz).max()
        fine, crossings = sholl(arbor, reach)
        radius = np.arange(1, len(crossings) + 1) * SHOLL_STEP
        columns = {"arbor": name, "radius": radius, "crossings": crossings, "length": pooled(fine, SHOLL_STEP)}
        frames.append(pl.DataFrame(columns).cast(_SHOLL).filter(pl.col("radius") <= reach + SHOLL_STEP))
    return pl.concat(frames)


def dendrogram(tree: Tree) -> pl.DataFrame:
    """x is the distance from the soma along the cable. y gives each ending a row, the smaller subtree first."""
    frames, rows = [], 0
    for name, arbor in _arbors(tree).items():
        endings = endings_below(arbor.parent, arbor.daughters)
        row = rows + _first_rows(arbor, endings) + (endings - 1) / 2
        rows += int(endings[arbor.parent < 0].sum()) + 1
        start, end, gap = arbor.path[arbor.first], arbor.path[arbor.last], np.full(len(row), np.nan)
        x = np.column_stack([start, start, end, gap])
        y = np.column_stack([np.where(arbor.parent < 0, row, row[arbor.parent]), row, row, gap])
        frames.append(_lines(name, x.ravel(), y.ravel()))
    return pl.concat([pl.DataFrame(schema=_LINES), *frames])


def fan_in(tree: Tree, most_points: int = 6000) -> pl.DataFrame:
    """x is the distance from the vertical axis through the soma, y the height. Long segments are thinned evenly."""
    frames, stride = [], -(-len(tree.xyz) // most_points)
    for name, arbor in _arbors(tree).items():
        is_kept = np.arange(len(arbor.xyz)) % stride == 0
        is_kept[arbor.first] = is_kept[arbor.last] = True
        x, y, z = np.insert(arbor.xyz[is_kept], is_kept.cumsum()[arbor.last], np.nan, axis=0).T
        frames.append(_lines(name, np.hypot(x, z), y))
    return pl.concat([pl.DataFrame(schema=_LINES), *frames])


def _arbors(tree: Tree) -> dict[str, Arbor]:
    members = parts(tree.kind)
    members["other"] = members.pop("cell") & ~members["axon"] & ~members["dendrite"]
    return arbors(tree, soma.centre(tree), members)


def _first_rows(arbor: Arbor, endings: Indices) -> Floats:
    """The row of each segment's first ending."""
    first, free = np.zeros(len(endings)), {-1: 0.0}
    for s in np.lexsort((endings, arbor.order)).tolist():
        parent = int(arbor.parent[s])
        first[s] = free[s] = free[parent]
        free[parent] += endings[s]
    return first


def _lines(name: str, x: Floats, y: Floats) -> pl.DataFrame:
    return pl.DataFrame({"arbor": name, "x": x, "y": y}, nan_to_null=True)
