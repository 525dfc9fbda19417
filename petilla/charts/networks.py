"""Charts of what the raters' networks share, and of where they part."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from analytics.networks.variables import MISSING, Variables
from petilla.charts.figure import ACCENT, GREY, Figure, category_scale, colours

_MOST_BARS = 40
_STATE = pl.concat_str("feature", "category", separator=": ").alias("state")
_STATE_AXIS = alt.Axis(title=None, labelLimit=200, grid=True)


def edge_frequencies(edges: pl.DataFrame) -> Figure:
    shown = edges.head(_MOST_BARS).with_columns(edge=pl.concat_str("feature_a", "feature_b", separator=" – "))
    raters = edges["of"][0]
    base = alt.Chart(shown.with_columns(expected=pl.col("mean_confidence") * raters)).encode(
        y=alt.Y("edge:N", sort=None, axis=alt.Axis(title=None, labelLimit=300)),
        tooltip=["edge:N", "raters:Q", alt.Tooltip("mean_confidence:Q", title="mean confidence", format=".0%")],
    )
    x = alt.X("raters:Q", title=f"raters, of {raters}", scale=alt.Scale(domain=[0, raters], nice=False))
    chart = base.mark_bar(color=ACCENT).encode(x=x.axis(tickMinStep=1))
    chart += base.mark_tick(color=GREY, thickness=3, opacity=1).encode(x="expected:Q")
    caption = "Bars count the graphs that join two features, either way. Ticks give the mean count over resamples."
    return Figure("How often each edge appears", chart.properties(height=alt.Step(20)), edges, caption)


def search_gaps(raters: pl.DataFrame) -> Figure:
    rows = raters.drop_nulls("gap").select("rater", "log_k2", "best_log_k2", "gap")
    chart = alt.Chart(rows).mark_bar(color=ACCENT)
    chart = chart.encode(
        x=alt.X("rater:N", sort="-y"),
        y=alt.Y("gap:Q", title="Gap in log K2"),
        tooltip=["rater:N", *(alt.Tooltip(f"{name}:Q", format=",.2f") for name in rows.columns[1:])],
    )
    caption = (
        "A gap of 3 means that the best graph makes the rater's answers 20 times as probable; 7, about 1,000 times."
    )
    return Figure("What greedy search loses", chart.properties(height=320), rows, caption)


def posteriors(rows: pl.DataFrame, chosen: Sequence[str], variables: Variables) -> Figure:
    """The spread over all raters, and beside it the bars of each chosen one."""
    known = rows.drop_nulls("probability").select("rater", _STATE, "probability")
    palette = {
        f"{feature}: {state}": GREY if state == MISSING else colour
        for feature, states in zip(variables.features, variables.states, strict=True)
        for state, colour in zip(states, colours(states), strict=True)
    }
    y = alt.Y("state:N", sort=known["state"].unique(maintain_order=True).to_list())
    x = alt.X(
        "probability:Q", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", title=None, values=[0, 0.5, 1])
    )
    tips = ["rater:N", "state:N", alt.Tooltip("probability:Q", format=".1%")]
    colour = alt.Color("state:N", scale=alt.Scale(domain=list(palette), range=list(palette.values())), legend=None)
    dots = (
        alt.Chart(known)
        .mark_circle(size=36, opacity=0.45)
        .encode(x=x, y=y.axis(_STATE_AXIS), color=colour, tooltip=tips)
    )
    medians = known.group_by("state", maintain_order=True).agg(pl.col("probability").median())
    ticks = alt.Chart(medians).mark_tick(color=GREY, thickness=3, opacity=1).encode(x=x, y=y)
    chart = (dots + ticks).properties(
        title=alt.Title("All raters", anchor="middle", frame="group", fontSize=13), width=250, height=alt.Step(20)
    )
    picked = known.filter(pl.col("rater").is_in(list(chosen))).with_columns(name="Rater " + pl.col("rater"))
    if picked.height:
        bars = alt.Chart(picked).mark_bar().encode(x=x, y=y.axis(None), color=colour, tooltip=tips)
        bars = bars.properties(width=min(200, 450 // picked["rater"].n_unique() - 20), height=alt.Step(20))
        header = alt.Header(title=None, labelFontSize=13, labelFontWeight="bold")
        chart |= bars.facet(column=alt.Column("name:N", sort=[f"Rater {name}" for name in chosen], header=header))
    return Figure("Posterior probabilities", chart, rows, "A dot is a rater, and a tick is the panel's median.")


def school_profiles(rows: pl.DataFrame) -> Figure:
    schools = rows["school"].unique().sort().cast(pl.String).to_list()
    shown = rows.select(_STATE, pl.col("school").cast(pl.String), "share")
    chart = alt.Chart(shown).mark_point(filled=True, size=90, opacity=0.9)
    chart = chart.encode(
        x=alt.X("share:Q", title="share of cells", axis=alt.Axis(format="%")),
        y=alt.Y("state:N", sort=None, axis=_STATE_AXIS),
        color=alt.Color("school:N", scale=category_scale(schools)),
        shape="school:N",
        tooltip=["school:N", "state:N", alt.Tooltip("share:Q", format=".1%")],
    )
    return Figure("How each school answers", chart.properties(height=alt.Step(20)), rows, "Means over its raters.")


def rater_distances(pairs: pl.DataFrame, raters: pl.DataFrame) -> Figure:
    order = raters.drop_nulls("school").sort("school", -pl.col("silhouette"))["rater"].to_list()
    both = pl.concat([pairs, pairs.select(rater_a="rater_b", rater_b="rater_a", hellinger="hellinger")])
    chart = alt.Chart(both).mark_rect()
    chart = chart.encode(
        x=alt.X("rater_a:N", sort=order, title=None),
        y=alt.Y("rater_b:N", sort=order, title=None, axis=alt.Axis(labelOverlap=len(order) > 50)),
        color=alt.Color("hellinger:Q", title="distance", scale=alt.Scale(scheme="viridis")),
        tooltip=["rater_a:N", "rater_b:N", alt.Tooltip("hellinger:Q", format=".3f")],
    )
    caption = (
        "Hellinger distance between joint distributions, ordered by school: dark blocks are raters who think alike."
    )
    return Figure("Distances between raters", chart.properties(height=min(700, 120 + 14 * len(order))), pairs, caption)
