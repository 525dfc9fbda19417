"""Charts of how well metrics find a cell's type, and of where cells lie."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from petilla.charts.figure import GREY, PALETTE, Figure, category_scale, cell_click
from petilla.contents.metrics import DIAGRAM_METRICS, SINGLE, VECTOR_METRICS

_MOST_DOTS = 5_000
_ALONE, _OTHERS = "one quantity alone", "other cells"


def hits_against_k(hits: pl.DataFrame) -> Figure:
    cells, named = max(hits["cells"]), [*VECTOR_METRICS, *DIAGRAM_METRICS]
    is_single = pl.col("metric").str.starts_with(SINGLE)
    rows = hits.with_columns(
        kind=pl.when(is_single).then(pl.lit(_ALONE)).otherwise("metric"), share=pl.col("hits") / pl.col("cells")
    )
    x = alt.X("k:O", title="nearest neighbours, k", axis=alt.Axis(labelAngle=0), scale=alt.Scale(padding=0.1))
    y = alt.Y("hits:Q", title=f"hits, of {cells} cells", scale=alt.Scale(domain=[0, cells], nice=False))
    tested = [kind for kind in (*named, _ALONE) if kind in set(rows["kind"])]
    scale = category_scale(named, _ALONE)
    lines = alt.Chart(rows.reverse()).mark_line(point=True)
    lines = lines.encode(
        x=x,
        y=y,
        detail="metric:N",
        color=alt.Color("kind:N", title=None, scale=scale, legend=alt.Legend(values=tested)),
        opacity=alt.condition(alt.datum.kind == _ALONE, alt.value(0.35), alt.value(1)),
        tooltip=["metric:N", "k:O", "hits:Q", alt.Tooltip("share:Q", format=".1%")],
    )
    chance = alt.Chart(hits.unique("k").select("k", hits="chance")).mark_line(color=GREY, strokeDash=[6, 4])
    caption = "A hit is a cell with one of its own class among its k nearest. The dashed line is chance."
    return Figure("Hits against k", (lines + chance.encode(x=x, y=y)).properties(height=380), hits, caption)


def study_map(
    cells: pl.DataFrame, near: Sequence[str], chosen: pl.DataFrame, categories: Sequence[str], variance: float
) -> Figure:
    """`cells` has `cell, label, x, y`; `chosen` is one row of `x, y, label`, joined by lines to the cells `near` it."""
    is_near = pl.col("cell").is_in(list(near))
    neighbours = cells.filter(is_near)
    rest = cells.filter(~is_near)
    drawn = pl.concat([rest.sample(min(rest.height, _MOST_DOTS), seed=0), neighbours])
    caption = f"The first two principal components hold {variance:.0%} of the variance, so distances here are rough."
    coloured = list(categories)
    if len(coloured) > len(PALETTE):
        nearby = pl.concat([chosen["label"], neighbours["label"]]).drop_nulls()
        coloured = nearby.unique(maintain_order=True).to_list()[: len(PALETTE)]
        caption += " Only the classes near the chosen cell are coloured."
    if drawn.height < cells.height:
        caption += f" {drawn.height:,} of {cells.height:,} cells are drawn."
    kind = pl.when(pl.col("label").is_in(coloured)).then("label").otherwise(pl.lit(_OTHERS))
    drawn = drawn.with_columns(kind=kind).sort(pl.col("kind") != _OTHERS, maintain_order=True)
    legend = alt.Legend(values=[name for name in (*coloured, _OTHERS) if name in set(drawn["kind"])])
    at = {"x": alt.X("x:Q", title="first component"), "y": alt.Y("y:Q", title="second component")}
    dots = alt.Chart(drawn).mark_circle(size=60, opacity=0.8, cursor="pointer")
    dots = dots.encode(
        **at,
        color=alt.Color("kind:N", title=None, scale=category_scale(coloured, _OTHERS), legend=legend),
        tooltip=["cell:N", "label:N"],
    ).add_params(cell_click())
    links = alt.Chart(neighbours.with_columns(x2=chosen["x"][0], y2=chosen["y"][0])).mark_rule(color=GREY)
    ring = alt.Chart(chosen).mark_point(size=320, color=GREY, strokeWidth=3, opacity=1)
    chart = alt.layer(links.encode(**at, x2="x2:Q", y2="y2:Q"), ring.encode(**at), dots).properties(height=480)
    return Figure("Map of the study", chart, cells, f"The ring is the chosen cell. {caption}", opens_cells=True)
