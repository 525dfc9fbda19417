"""Charts that any clustering has: the choices that it tried, and its clusters against labels."""

import math
from collections.abc import Sequence

import altair as alt
import polars as pl

from petilla.charts.figure import ACCENT, PALETTE, Figure, colours
from petilla.runs import Run

_SCORES = {"exemplar_accuracy": "exemplar accuracy", "adjusted_rand": "adjusted Rand index"}


def cluster_colour(count: int, *, legend: bool = True) -> alt.Color:
    numbers = list(range(1, count + 1))
    scale = alt.Scale(domain=numbers, range=colours([str(number) for number in numbers]))
    return alt.Color(
        "cluster:N", scale=scale, legend=alt.Legend(symbolOpacity=1, symbolStrokeWidth=0) if legend else None
    )


def evenly(cells: pl.DataFrame, most: int) -> pl.DataFrame:
    """At most so many rows, evenly spaced: a browser cannot draw every cell of a large study."""
    return cells.gather_every(max(1, math.ceil(cells.height / max(most, 1))))


def sampled(shown: pl.DataFrame, cells: pl.DataFrame) -> str:
    return f" {shown.height:,} of {cells.height:,} cells are drawn." if shown.height < cells.height else ""


def trials(run: Run) -> Figure:
    """How the result changes with the preference, or with the number of clusters."""
    tried = run.table("cluster_trials")
    is_sweep = run.parameters["method"] == "affinity"
    names = {"clusters": "clusters"} if is_sweep else {"cost": "cost"}
    names |= {"silhouette": "silhouette"} | _SCORES
    rows = tried.filter("is_converged").select(
        "is_chosen",
        *(pl.col(column).cast(pl.Float64).alias(name) for column, name in names.items()),
        x="preference" if is_sweep else "clusters",
    )
    long = rows.unpivot(index=["x", "is_chosen"]).drop_nulls()
    x = alt.X("x:O", title="clusters", axis=alt.Axis(labelAngle=0))
    if is_sweep:
        x = alt.X("x:O", title="preference", axis=alt.Axis(format=".3~g", labelAngle=0, labelFontSize=11))
    base = alt.Chart(long).encode(
        x=x,
        y=alt.Y("value:Q", title=None, scale=alt.Scale(zero=False)),
        tooltip=[alt.Tooltip("value:Q", format=",.4~f")],
    )
    dots = base.mark_circle(opacity=1).encode(
        color=alt.condition("datum.is_chosen", alt.value(PALETTE[1]), alt.value(ACCENT)),
        size=alt.condition("datum.is_chosen", alt.value(160), alt.value(45)),
    )
    chart = (
        (base.mark_line(color=ACCENT) + dots)
        .properties(width=380, height=150)
        .facet(alt.Facet("variable:N", title=None, sort=list(names.values())), columns=2)
        .resolve_scale(y="independent")
    )
    caption = "The large dot is this result. A higher silhouette means better separated clusters."
    if failed := tried.filter(~pl.col("is_converged"))["preference"].to_list():
        caption += f" It did not converge at {', '.join(f'{value:.3g}' for value in failed)}."
    return Figure("The sweep of the preference" if is_sweep else "Other numbers of clusters", chart, tried, caption)


def label_table(counts: pl.DataFrame, target: str, classes: Sequence[str]) -> Figure:
    """Cells by cluster and label, shaded by their share of the cluster."""
    rows = counts.with_columns(share=pl.col("cells") / pl.col("cells").sum().over("cluster"))
    base = alt.Chart(rows).encode(
        x=alt.X("cluster:O", axis=alt.Axis(labelAngle=0, orient="top")),
        y=alt.Y("label:N", sort=list(classes), title=None, axis=alt.Axis(labelLimit=260, labelOverlap=False)),
        tooltip=["cluster:O", "label:N", "cells:Q", alt.Tooltip("share:Q", format=".0%")],
    )
    shade = alt.Color("share:Q", scale=alt.Scale(domain=[0, 1], range=["#F3F7FB", ACCENT]), legend=None)
    ink = alt.condition("datum.share > 0.55", alt.value("white"), alt.value("#222"))
    chart = base.mark_rect().encode(color=shade) + base.mark_text().encode(text="cells:Q", color=ink)
    caption = "Exemplar accuracy rises with the number of clusters, so read the two together."
    return Figure(f"Clusters by {target}", chart.properties(height=alt.Step(30)), counts, caption)
