"""Four views of one persistence diagram."""

import altair as alt
import numpy as np
import polars as pl

from analytics.topology.catalogue import SIGMA_UM
from analytics.topology.vectors import paper_grid, persistence_image, persistence_vector
from data.plurals import counted
from petilla.charts.figure import ACCENT, GREY, Figure, category_scale

_MOST_BARS, _MOST_POINTS, _PIXELS, _HEIGHT = 100, 2_000, 40, 330
_SWEEPS = ("downward", "upward")


def persistence_figures(pairs: pl.DataFrame, study_reach: float) -> list[Figure]:
    """`pairs` has `birth, death, persistence`, longest first. Only the vector spans the whole study's range."""
    sweep = pl.when(pl.col("birth") > pl.col("death")).then(pl.lit(_SWEEPS[0])).otherwise(pl.lit(_SWEEPS[1]))
    pairs = pairs.with_columns(sweep=sweep)
    ends = pairs.select("birth", "death").to_numpy()
    return [_barcode(pairs), _diagram(pairs, ends.max()), _vector(ends, study_reach), _image(ends)]


def _pair_marks(pairs: pl.DataFrame) -> alt.Chart:
    return alt.Chart(pairs, height=_HEIGHT).encode(
        color=alt.Color("sweep:N", scale=category_scale(_SWEEPS), legend=alt.Legend(orient="top", title=None)),
        tooltip=[alt.Tooltip(f"{name}:Q", format=".1f") for name in ("birth", "death", "persistence")],
    )


def _longest(pairs: pl.DataFrame, most: int) -> str:
    return (
        f"The longest {most:,} of {pairs.height:,} pairs."
        if pairs.height > most
        else counted(pairs.height, "pair") + "."
    )


def _barcode(pairs: pl.DataFrame) -> Figure:
    chart = _pair_marks(pairs.head(_MOST_BARS).with_row_index("rank")).mark_rule(strokeWidth=1.5)
    chart = chart.encode(
        x=alt.X("birth:Q", title="distance from the root (µm)"), x2="death:Q", y=alt.Y("rank:O", axis=None)
    )
    return Figure("Barcode", chart, pairs, _longest(pairs, _MOST_BARS))


def _diagram(pairs: pl.DataFrame, reach: float) -> Figure:
    scale = alt.Scale(domain=[0, reach])
    at = {
        "x": alt.X("birth:Q", title="birth (µm)", scale=scale),
        "y": alt.Y("death:Q", title="death (µm)", scale=scale),
    }
    diagonal = alt.Chart(pl.DataFrame({"birth": [0.0, reach], "death": [0.0, reach]})).mark_line(color=GREY, size=1)
    chart = diagonal.encode(**at) + _pair_marks(pairs.head(_MOST_POINTS)).mark_circle(size=30).encode(**at)
    return Figure("Diagram", chart, pairs, _longest(pairs, _MOST_POINTS))


def _vector(ends: np.ndarray, reach: float) -> Figure:
    grid = paper_grid(reach)
    rows = pl.DataFrame({"birth": grid, "value": persistence_vector(ends, grid)})
    chart = alt.Chart(rows, height=_HEIGHT).mark_area(color=ACCENT, opacity=0.7)
    chart = chart.encode(x=alt.X("birth:Q", title="birth (µm)"), y=alt.Y("value:Q", title="weighted persistence (µm)"))
    return Figure("Vector", chart, rows, f"Gaussians of σ = {SIGMA_UM:g} µm on the births, over the study's range.")


def _image(ends: np.ndarray) -> Figure:
    step = ends.max() / _PIXELS
    corners = np.arange(_PIXELS) * step
    births, deaths = np.meshgrid(corners, corners, indexing="ij")
    values = persistence_image(ends, corners + step / 2, sigma=1.5 * step)
    rows = pl.DataFrame({"birth": births.ravel(), "death": deaths.ravel(), "value": values.ravel()})
    pixels = rows.with_columns(right=pl.col("birth") + 1.05 * step, top=pl.col("death") + 1.05 * step)
    scale = alt.Scale(nice=False)
    chart = alt.Chart(pixels, height=_HEIGHT).mark_rect()
    chart = chart.encode(
        x=alt.X("birth:Q", title="birth (µm)", scale=scale),
        x2="right:Q",
        y=alt.Y("death:Q", title="death (µm)", scale=scale),
        y2="top:Q",
        color=alt.Color("value:Q", title="µm", scale=alt.Scale(scheme="viridis")),
    )
    return Figure("Image", chart, rows, f"The diagram, weighted by persistence and blurred by {1.5 * step:.3g} µm.")
