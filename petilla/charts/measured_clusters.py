"""Ghani and Yuste's pictures of clusters of measurements."""

from itertools import combinations
from typing import Any

import altair as alt
import polars as pl

from petilla.charts.clusters import cluster_colour, evenly, sampled
from petilla.charts.figure import ACCENT, GREY, PALETTE, Figure, cell_click
from petilla.runs import Run

_MOST_POINTS = 2500
_MOST_COLUMNS = 600
_HEAT_WIDTH = 660
_SHAPES = ("circle", "triangle-up", "square", "diamond")
_RANK = alt.Color(
    "score:Q",
    title="rank",
    scale=alt.Scale(domain=[-1.73, 0, 1.73], range=[ACCENT, "#F2F2F2", PALETTE[5]], interpolate="lab", clamp=True),
    legend=alt.Legend(
        values=[-1.7, 0, 1.7],
        gradientLength=120,
        labelOverlap=False,
        labelExpr="datum.value < 0 ? 'lowest' : datum.value > 0 ? 'highest' : 'middle'",
    ),
)


def _components(run: Run) -> dict[str, str]:
    """The stored score columns, each with its axis title."""
    explained = run.table("cluster_components").head(4).select("component", "explained")
    return {f"pc{number}": f"PC{number} ({share:.0%})" for number, share in explained.iter_rows()}


def _points(run: Run) -> tuple[pl.DataFrame, pl.DataFrame, str]:
    cells = run.table("cluster_cells").select("cell", "cluster", "is_exemplar", *_components(run))
    shown = pl.concat([evenly(cells.filter(~pl.col("is_exemplar")), _MOST_POINTS), cells.filter("is_exemplar")])
    return cells, shown, "Large marks are exemplars. Click a mark to open its cell." + sampled(shown, cells)


def _marks(points: pl.DataFrame, size: int) -> alt.Chart:
    """Colours repeat after twelve clusters, so the shape then changes."""
    count = max(points["cluster"])
    shapes = [_SHAPES[place // len(PALETTE) % len(_SHAPES)] for place in range(count)]
    return (
        alt.Chart(points)
        .mark_point(filled=True, stroke=GREY)
        .encode(
            color=cluster_colour(count),
            shape=alt.Shape("cluster:N", scale=alt.Scale(domain=list(range(1, count + 1)), range=shapes)),
            size=alt.condition("datum.is_exemplar", alt.value(6 * size), alt.value(size)),
            opacity=alt.condition("datum.is_exemplar", alt.value(1), alt.value(0.7)),
            strokeWidth=alt.condition("datum.is_exemplar", alt.value(1.5), alt.value(0)),
            tooltip=["cell:N", "cluster:N"],
        )
        .add_params(cell_click())
    )


def component_map(run: Run) -> Figure:
    cells, shown, caption = _points(run)
    titles = _components(run)
    second = alt.Y("pc2:Q", title=titles["pc2"]) if "pc2" in titles else alt.Y("cluster:O")
    place: dict[str, Any] = {"x": alt.X("pc1:Q", title=titles["pc1"], axis=alt.Axis(tickCount=8)), "y": second}
    numbers = alt.Chart(shown.filter("is_exemplar")).mark_text(fontSize=11, fontWeight="bold", color="#111")
    chart = _marks(shown, 55).encode(**place) + numbers.encode(text="cluster:N", **place)
    return Figure("Cells on their first two principal components", chart.properties(height=440), cells, caption, True)


def scatter_matrix(run: Run) -> Figure:
    cells, shown, caption = _points(run)
    titles = _components(run)
    if len(titles) < 3:
        return component_map(run)
    pairs = pl.concat(
        shown.select("cell", "cluster", "is_exemplar", x=x, y=y, column=pl.lit(titles[x]), row=pl.lit(titles[y]))
        for x, y in combinations(titles, 2)
    )
    ticks, header = alt.Axis(tickCount=4), alt.Header(labelFontSize=13)
    chart = (
        _marks(pairs, 22)
        .encode(x=alt.X("x:Q", title=None, axis=ticks), y=alt.Y("y:Q", title=None, axis=ticks))
        .properties(width=235, height=200)
        .facet(
            row=alt.Row("row:N", title=None, header=header), column=alt.Column("column:N", title=None, header=header)
        )
    )
    return Figure("Principal components, pair by pair", chart, cells, caption, True)


def _heat(run: Run) -> tuple[pl.DataFrame, alt.Y]:
    """The stored ranks, and their axis. A measure's source is named only where two share a name."""
    is_shared = pl.col("source").n_unique().over("measure") > 1
    named = pl.when(is_shared).then(pl.format("{}: {}", "source", "measure")).otherwise("measure")
    heat = run.table("cluster_heat").with_columns(measure=named)
    order = heat.unique("place").sort("place")["measure"].to_list()
    axis = alt.Axis(labelLimit=190, labelOverlap=False, labelFontSize=11)
    return heat.select("cell", "measure", "score"), alt.Y("measure:N", sort=order, title=None, axis=axis)


def heat_map(run: Run) -> Figure:
    """Cells by measures under a strip of their clusters, and under the dendrogram if the method made one."""
    cells = run.table("cluster_cells").select("cell", "cluster", "position").sort("position")
    shown = evenly(cells, _MOST_COLUMNS).with_columns(end=pl.col("position").shift(-1).fill_null(cells.height))
    heat, measures = _heat(run)
    x = alt.X("position:Q", axis=None, scale=alt.Scale(domain=[0, cells.height], nice=False))
    tiles = (
        alt.Chart(heat.join(shown, on="cell"), width=_HEAT_WIDTH, height=alt.Step(15))
        .mark_rect()
        .encode(x=x, x2="end:Q", y=measures, color=_RANK, tooltip=["cell:N", "cluster:N", "measure:N"])
        .add_params(cell_click())
    )
    spans = cells.group_by("cluster").agg(pl.min("position"), end=pl.max("position") + 1)
    strip = alt.Chart(spans, width=_HEAT_WIDTH, height=18)
    bands = strip.mark_rect().encode(x=x, x2="end:Q", color=cluster_colour(spans.height, legend=False))
    numbers = strip.transform_calculate(position="(datum.position + datum.end) / 2").mark_text(
        color="#111", fontSize=11
    )
    parts = [bands + numbers.encode(x=x, text="cluster:N"), tiles]
    is_tree = run.parameters["method"] == "ward"
    if is_tree:
        parts.insert(0, _dendrogram(run, x))
    chart = alt.vconcat(*parts, spacing=3).resolve_scale(color="independent")
    caption = "A column is a cell, a row one of the measures that differ most between clusters. A gap is undefined."
    title = "Dendrogram and heat map" if is_tree else "Heat map"
    return Figure(title, chart, heat.join(cells, on="cell"), caption + sampled(shown, cells), True)


def _dendrogram(run: Run, x: alt.X) -> alt.Chart:
    merges = run.table("cluster_merges").tail(_MOST_COLUMNS)
    corners = [("left", "left_height"), ("left", "height"), ("right", "height"), ("right", "right_height")]
    brackets = pl.concat(
        merges.select("step", corner=pl.lit(corner), position=pl.col(f"{side}_position") + 0.5, height=height)
        for corner, (side, height) in enumerate(corners)
    )
    return (
        alt.Chart(brackets, width=_HEAT_WIDTH, height=190)
        .mark_line(color=GREY, strokeWidth=1)
        .encode(
            x=x,
            y=alt.Y("height:Q", title="Ward's distance", axis=alt.Axis(grid=False, tickCount=4)),
            detail="step:N",
            order="corner:Q",
        )
    )


def exemplar_profiles(run: Run) -> Figure:
    heat, measures = _heat(run)
    rows = heat.join(run.table("clusters").select("cluster", cell="exemplar"), on="cell")
    chart = (
        alt.Chart(rows, height=alt.Step(17))
        .mark_rect()
        .encode(
            x=alt.X("cluster:O", title="exemplar of cluster", axis=alt.Axis(labelAngle=0, orient="top")),
            y=measures,
            color=_RANK,
            tooltip=["cell:N", "measure:N"],
        )
        .add_params(cell_click())
    )
    caption = "Where each exemplar ranks among all the cells. Click a column to open its cell."
    return Figure("The exemplars' measurements", chart, rows, caption, True)
