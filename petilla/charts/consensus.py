"""Charts of the consensus."""

import altair as alt
import polars as pl

from petilla.charts.agreement import MOST_IN_GRID, WIDE_LABELS, heat_map
from petilla.charts.figure import Figure, category_scale
from petilla.runs import Run
from petilla.summaries.agreement import part


def against_majority(run: Run, feature: str) -> Figure:
    order = part(run, "probabilities", feature)["category"].unique(maintain_order=True).to_list()
    rows = part(run, "labels", feature).group_by("majority", "category").len("cells").sort("majority", "category")
    chart = (
        alt.Chart(rows.with_columns(is_moved=pl.col("majority") != pl.col("category")), height=alt.Step(26))
        .mark_bar()
        .encode(
            y=alt.Y("majority:N", sort=order, title="The majority says", axis=WIDE_LABELS),
            x=alt.X("cells:Q", title="Cells", axis=alt.Axis(tickCount=5)),
            color=alt.Color("category:N", scale=category_scale(order), title="The consensus says"),
            order="is_moved:N",
            tooltip=["majority:N", alt.Tooltip("category:N", title="consensus"), "cells:Q"],
        )
    )
    caption = "Each bar starts with the cells on which the two agree."
    return Figure(f"The consensus against the majority on {feature}", chart, rows, caption)


def rater_confusion(run: Run, feature: str, rater: str) -> Figure:
    rows = part(run, "confusion", feature).filter(pl.col("rater") == rater).drop("rater")
    seen = rows.group_by("category", maintain_order=True).agg(pl.sum("ratings")).filter(pl.col("ratings") >= 0.5)
    drawn = seen.top_k(MOST_IN_GRID, by="ratings")
    names = {"category": "The consensus is", "answer": "The rater says"}
    order = rows["category"].unique(maintain_order=True).to_list()
    shown = rows.join(drawn, "category", "semi").rename(names)
    chart = heat_map(shown, names["category"], names["answer"], "probability", order)
    caption = "For the categories that this rater met. Rows with few ratings lean towards the average rater's."
    return Figure("One rater's confusion matrix", chart, rows, caption)
