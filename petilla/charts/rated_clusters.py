"""DeFelipe et al.'s pictures of clusters of ratings."""

import altair as alt
import numpy as np
import polars as pl

from data.spelling import natural_key
from petilla.charts.clusters import cluster_colour, evenly, sampled
from petilla.charts.figure import GREY, Figure, category_scale, cell_click
from petilla.runs import Run

MISSING = "(no answer)"
JITTER_VOTES = 0.75  # The paper's, for its 42 raters. Smaller panels get less.
_PAPER_RATERS = 42
_MOST_MARKS = 20_000
_MOST_RATERS = 120


def checkerboard(run: Run) -> Figure:
    """A column per cell and a row per rater, coloured by the answer, with the clusters side by side."""
    feature, members = run.parameters["feature"], run.table("cluster_cells").select("cell", "cluster")
    categories = run.study.read("ratings.categories", feature=feature)["category"].to_list()
    ratings = run.study.read("clusters.ratings").join(members, on="cell")
    busiest = ratings.group_by("rater").len().sort("len", "rater", descending=[True, False])["rater"]
    raters = sorted(busiest[:_MOST_RATERS], key=natural_key)
    answers = ratings.filter(feature=feature).select("cell", "cluster", "rater", "category")

    # Within a cluster, the cells on which its raters agree most come first.
    typical = (
        answers.with_columns(alike=pl.len().over("cluster", "rater", "category")).group_by("cell").agg(pl.sum("alike"))
    )
    ordered = members.join(typical, on="cell", how="left").sort(
        "cluster", "alike", "cell", descending=[False, True, False], nulls_last=True
    )
    shown = evenly(ordered.drop("alike"), _MOST_MARKS // max(1, len(raters)))
    gap = max(1, shown.height // 150)
    shown = shown.with_columns(x=pl.int_range(pl.len()) + gap * (pl.col("cluster") - 1))
    tiles = (
        shown.join(pl.DataFrame({"rater": raters}, {"rater": pl.String}), how="cross")
        .join(answers.drop("cluster"), on=["cell", "rater"], how="left")
        .with_columns(pl.col("category").fill_null(MISSING), x2=pl.col("x") + 1)
    )
    scale = alt.Scale(domain=[0, shown["x"][-1] + 1], nice=False)
    board = (
        alt.Chart(tiles)
        .mark_rect()
        .encode(
            x=alt.X("x:Q", axis=None, scale=scale),
            x2="x2:Q",
            y=alt.Y("rater:N", sort=raters, axis=alt.Axis(labelFontSize=9, labelOverlap=True)),
            color=alt.Color(
                "category:N",
                scale=category_scale(categories, MISSING),
                legend=alt.Legend(orient="bottom", title=None, columns=6),
            ),
            tooltip=["cell:N", "cluster:N", "rater:N", "category:N"],
        )
        .add_params(cell_click())
    )
    numbers = (
        alt.Chart(shown.group_by("cluster").agg(x=pl.mean("x") + 0.5))
        .mark_text(dy=-9, color=GREY, fontWeight="bold", fontSize=13)
        .encode(x=alt.X("x:Q", axis=None, scale=scale), y=alt.value(0), text="cluster:N")
    )
    caption = "A column is a cell; the numbers are the clusters. Click a column to open its cell."
    if len(busiest) > len(raters):
        caption += f" The {len(raters)} busiest of {len(busiest):,} raters are drawn."
    chart = (board + numbers).properties(height=min(max(24 * len(raters), 240), 540))
    return Figure(f"Each rater's answer to {feature}", chart, answers, caption + sampled(shown, members), True)


def parallel_votes(run: Run) -> Figure:
    """A panel per cluster, with a line per cell through its votes in every category."""
    members = run.table("cluster_cells").select("cell", "cluster")
    axes = run.table("cluster_votes").filter(cluster=1).select("feature", "category")
    axes = axes.with_columns(axis=pl.format("{}: {}", "feature", "category"))
    ratings = run.study.read("clusters.ratings")
    votes = (
        members.join(axes, how="cross", maintain_order="left_right")
        .join(
            ratings.group_by("cell", "feature", "category").len("votes"),
            on=["cell", "feature", "category"],
            how="left",
            maintain_order="left",
        )
        .with_columns(pl.col("votes").fill_null(0))
    )
    shown = evenly(members.sort("cluster", maintain_order=True), min(1500, _MOST_MARKS // axes.height))
    lines = votes.join(shown, on="cell", how="semi", maintain_order="left")
    jitter = JITTER_VOTES * min(1, max(votes["votes"]) / _PAPER_RATERS)
    sizes = dict(run.table("clusters").select("cluster", "cells").iter_rows())
    panels = {cluster: f"Cluster {cluster} ({size:,})" for cluster, size in sizes.items()}
    lines = lines.select(
        "cell",
        "cluster",
        "axis",
        "votes",
        panel=pl.col("cluster").replace_strict(panels),
        jittered=pl.col("votes") + np.random.default_rng(run.seed).normal(0, jitter, lines.height),
    )
    chart = (
        alt.Chart(lines)
        .mark_line(opacity=0.35, strokeWidth=1, order=False)
        .encode(
            x=alt.X(
                "axis:N",
                sort=axes["axis"].to_list(),
                title=None,
                axis=alt.Axis(labelAngle=-55, labelOverlap=False, labelFontSize=11, grid=True),
            ),
            y=alt.Y("jittered:Q", title="votes", scale=alt.Scale(nice=False), axis=alt.Axis(tickCount=4)),
            detail="cell:N",
            color=cluster_colour(len(sizes), legend=False),
            tooltip=["cell:N"],
        )
        .add_params(cell_click())
        .properties(width=390, height=130)
        .facet(alt.Facet("panel:N", title=None, sort=list(panels.values())), columns=2)
    )
    caption = (
        f"A line is a cell, with noise of deviation {jitter:.2g} added so that all show. Click one to open its cell."
    )
    return Figure("Votes in each category", chart, votes.drop("axis"), caption + sampled(shown, members), True)
