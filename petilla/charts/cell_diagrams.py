"""One cell's Sholl curve, dendrogram and fan-in diagram."""

import altair as alt
import polars as pl

from analytics.morphometrics import diagrams
from analytics.morphometrics.declarations import SHOLL_STEP
from analytics.tree import Tree
from petilla.charts.cell import COLOURS
from petilla.charts.figure import Figure

_FAN_SIDE = 480  # pixels


def sholl_figure(tree: Tree) -> Figure:
    curve = diagrams.sholl_curve(tree)
    chart = (
        alt.Chart(curve, height=380)
        .mark_line(point=True)
        .encode(
            x=alt.X("radius:Q", title="Distance from the soma (µm)", axis=alt.Axis(tickCount=10)),
            y=alt.Y("crossings:Q", title="Crossings", axis=alt.Axis(tickMinStep=1)),
            color=_arbor_colour(curve),
            tooltip=["arbor:N", "radius:Q", "crossings:Q", alt.Tooltip("length:Q", title="µm in shell", format=",.0f")],
        )
    )
    return Figure("Sholl curve", chart, curve, f"Crossings of spheres around the soma, {SHOLL_STEP} µm apart.")


def dendrogram_figure(tree: Tree) -> Figure:
    lines = diagrams.dendrogram(tree)
    rows = lines.select(pl.col("y").max()).item() or 0
    x, y = alt.X("x:Q", title="Distance from the soma along the cable (µm)"), alt.Y("y:Q", axis=None)
    chart = _drawing(lines, x, y.scale(nice=False, padding=6)).properties(height=min(200 + 4 * rows, 1000))
    return Figure("Dendrogram", chart, lines, "Each ending has a row. Horizontal lines are segments, at their length.")


def fan_in_figure(tree: Tree) -> Figure:
    lines = diagrams.fan_in(tree)
    x, y = pl.col("x"), pl.col("y")
    right, low, high = lines.select(x.max(), low=y.min(), high=y.max()).fill_null(0).row(0)
    low, high = min(low, 0), max(high, 0)
    span = max(right, high - low, 1)
    right, high = max(right, span / 2), max(high, low + span / 3)
    chart = _drawing(
        lines,
        alt.X("x:Q", title="From the vertical axis (µm)", scale=alt.Scale(domain=[0, right], nice=False)),
        alt.Y("y:Q", title="Height above the soma (µm)", scale=alt.Scale(domain=[low, high], nice=False)),
    ).properties(width=_FAN_SIDE * right / span, height=_FAN_SIDE * (high - low) / span)
    to_scale = alt.hconcat(chart)  # a page stretches a lone chart, but not a row of them
    return Figure("Fan-in diagram", to_scale, lines, "The cell swept around the vertical through its soma.")


def _drawing(lines: pl.DataFrame, x: alt.X, y: alt.Y) -> alt.Chart:
    chart = alt.Chart(lines.with_row_index("step")).mark_line(strokeWidth=1, invalid="break-paths-filter-domains")
    return chart.encode(x=x, y=y, color=_arbor_colour(lines), order="step:Q")


def _arbor_colour(frame: pl.DataFrame) -> alt.Color:
    present = frame["arbor"].unique(maintain_order=True).to_list()
    scale = alt.Scale(domain=present, range=[COLOURS[arbor] for arbor in present])
    return alt.Color("arbor:N", scale=scale, legend=alt.Legend(title=None, orient="top"))
