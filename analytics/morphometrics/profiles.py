"""Mean Sholl curves and density maps of types of cell, from their stored measures."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.morphometrics.declarations import MAP_HEIGHTS, MAP_WIDTHS, SHOLL_SHELLS, SHOLL_STEP


def mean_sholl(crossings: Mapping[str, NDArray[np.float64]]) -> pl.DataFrame:
    """From each type's cells by spheres: `type, cells, radius, crossings, standard_error`, until all curves end."""
    radius = np.arange(1, SHOLL_SHELLS + 1) * SHOLL_STEP
    curves = pl.concat(
        pl.DataFrame({"type": name, "radius": np.tile(radius, len(cells)), "value": cells.ravel()})
        for name, cells in crossings.items()
    )
    value = pl.col("value")
    means = curves.group_by("type", "radius", maintain_order=True).agg(
        cells=pl.len(), crossings=value.mean(), standard_error=value.std() / pl.len().sqrt()
    )
    last_crossed = (pl.col("radius") * (pl.col("crossings") > 0)).max()
    return means.filter(pl.col("radius") <= last_crossed + SHOLL_STEP)


def mean_density(maps: Mapping[str, NDArray[np.float64]]) -> pl.DataFrame:
    """From each type's cells by knots: tiles `left, right, bottom, top` on one side, with % of length per (100 µm)²."""
    sides, levels = _edges(MAP_WIDTHS), _edges(MAP_HEIGHTS)
    sides[0] = 0
    column, row = (index.ravel() for index in np.meshgrid(range(len(MAP_WIDTHS)), range(len(MAP_HEIGHTS))))
    tiles = {"left": sides[column], "right": sides[column + 1], "bottom": levels[row], "top": levels[row + 1]}
    area = 2 * np.diff(sides)[column] * np.diff(levels)[row] / 100**2
    return pl.concat(
        pl.DataFrame({"type": name, "cells": len(cells), **tiles, "density": 100 * cells.mean(axis=0) / area})
        for name, cells in maps.items()
    )


def _edges(knots: tuple[int, ...]) -> NDArray[np.float64]:
    """Midway between knots, and as far again past the outer ones."""
    padded = np.pad(np.array(knots, dtype=np.float64), 1, "reflect", reflect_type="odd")
    return (padded[1:] + padded[:-1]) / 2
