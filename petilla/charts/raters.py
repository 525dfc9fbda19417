"""Charts of single raters, and of pairs of them."""

import altair as alt
import numpy as np
import polars as pl

from analytics.agreement.ordering import alike_together
from petilla.charts.agreement import ROW, WIDE_LABELS, categories_of, number
from petilla.charts.figure import ACCENT, GREY, PALETTE, Figure, category_scale
from petilla.runs import Run
from petilla.summaries.agreement import part

APART = PALETTE[5]
MOST_RATERS = 60
MOST_NUMBERED = 10
BINS = 40
INDICES = {"cohen_kappa": "Cohen's kappa", "paba_kappa": "PABA kappa", "kappa_over_max": "Kappa over its maximum"}


def influence(run: Run) -> Figure:
    rows = run.table("agreement_raters").drop_nulls("pi_change")
    shown = rows.sort(pl.col("pi_change").abs(), descending=True).head(3_000)
    base = alt.Chart(shown).encode(
        x=alt.X("pi_change:Q", title="Change in pi without the rater", axis=alt.Axis(tickCount=6, grid=True)),
        y=alt.Y("feature:N", sort=rows["feature"].unique(maintain_order=True).to_list(), title=None, axis=WIDE_LABELS),
        tooltip=["rater:N", "cells:Q", number("pi_without"), number("kappa")],
    )
    dots = base.mark_circle(size=60, opacity=0.7).encode(
        color=alt.condition("datum.is_outlier", alt.value(APART), alt.value(ACCENT))
    )
    names = (
        base.mark_text(dy=alt.expr("datum.place === 1 ? -10 : 11"), color=APART, limit=90)
        .encode(text="rater:N")
        .transform_window(
            place="row_number()", sort=[{"field": "pi_change", "order": "descending"}], groupby=["feature"]
        )
        .transform_filter("datum.is_outlier && datum.place <= 2")
    )
    caption = "A dot is a rater. Orange ones stand apart."
    return Figure("Which raters stand apart", (dots + names).properties(height=alt.Step(ROW + 14)), rows, caption)


def left_out(run: Run, feature: str) -> Figure:
    rows = part(run, "left_out", feature)
    fair = rows.filter(pl.col("selection") != "shortlist").drop_nulls("fleiss_pi")
    edges = np.histogram_bin_edges(fair["fleiss_pi"].round(9), BINS)
    bins = pl.concat(
        _histogram(fair.filter(left_out=size)["fleiss_pi"], edges).with_columns(left_out=size)
        for size in fair["left_out"].unique().sort()
    )
    chart = (
        alt.Chart(bins)
        .mark_line(interpolate="step-after")
        .encode(
            x=alt.X("from:Q", title="Pi among the rest", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=6)),
            y=alt.Y("share:Q", title="Share of sets", axis=alt.Axis(format="%")),
            color=alt.Color("left_out:N", title="Raters left out", scale=alt.Scale(range=list(PALETTE))).legend(
                orient="top"
            ),
        )
    )
    caption = f"{fair.height:,} sets of raters" + (", some of them sampled." if "sampled" in fair["selection"] else ".")
    return Figure("Pi with raters left out", chart.properties(height=300), rows, caption)


def habits(run: Run, feature: str) -> Figure:
    rows = part(run, "frequencies", feature).drop_nulls("rater")
    order = categories_of(run, feature)
    busiest = rows.group_by("rater", maintain_order=True).agg(pl.sum("ratings")).top_k(MOST_RATERS, by="ratings")
    shown = rows.join(busiest, "rater", "semi", maintain_order="left").select("rater", "category", "ratings", "share")
    chart = (
        alt.Chart(shown.with_columns(place=pl.col("category").cast(pl.Enum(order)).to_physical()), height=320)
        .mark_bar()
        .encode(
            x=alt.X("rater:N", sort=shown["rater"].unique(maintain_order=True).to_list(), title="Rater"),
            y=alt.Y("share:Q", title="Share of ratings", axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1])),
            color=alt.Color("category:N", scale=category_scale(order), title=None),
            order="place:Q",
            tooltip=["rater:N", "category:N", "ratings:Q", number("share")],
        )
    )
    return Figure("How often each rater uses each term", chart, rows, _cut(rows["rater"].n_unique()))


def profile(run: Run, feature: str, rater: str) -> Figure:
    rows = part(run, "frequencies", feature).filter(pl.col("rater") == rater)
    order = categories_of(run, feature)
    base = alt.Chart(rows).encode(
        y=alt.Y("category:N", sort=order, title=None, axis=WIDE_LABELS),
        tooltip=["category:N", "ratings:Q", number("share"), number("others_share"), number("agreement")],
    )
    own = base.mark_bar().encode(
        x=alt.X("share:Q", title="Share of ratings", axis=alt.Axis(format="%", tickCount=5)),
        color=alt.Color("category:N", scale=category_scale(order), legend=None),
    )
    others = base.mark_tick(color=GREY, thickness=3, size=ROW - 2, opacity=1).encode(x="others_share:Q")
    caption = "Bars are this rater's. Grey marks are the other raters', on the same cells."
    return Figure("One rater against the others", (own + others).properties(height=alt.Step(ROW)), rows, caption)


def pair_map(rows: pl.DataFrame, index: str) -> Figure:
    """`rows` are the pairs of one feature and category."""
    both = pl.concat([rows, rows.rename({"rater_a": "rater_b", "rater_b": "rater_a"})], how="diagonal")
    overlap = both.group_by("rater_a").agg(pl.sum("cells")).sort("cells", "rater_a", descending=True)
    raters = overlap["rater_a"].head(MOST_RATERS)
    shown = both.filter(pl.col("rater_a", "rater_b").is_in(raters.to_list()).pipe(pl.all_horizontal))
    order = alike_together(raters, shown.select("rater_a", "rater_b", index))
    axis = alt.Axis(labelOverlap=False, labelFlush=False, labelFontSize=10, labelLimit=90)
    scale = alt.Scale(domain=[-1, 0, 1], range=[APART, "#F7F7F7", ACCENT], interpolate="rgb", clamp=True)
    base = alt.Chart(shown.select("rater_a", "rater_b", "cells", index)).encode(
        x=alt.X("rater_b:N", sort=order, title=None, axis=axis),
        y=alt.Y("rater_a:N", sort=order, title=None, axis=axis),
        tooltip=["rater_a:N", "rater_b:N", "cells:Q", number(index)],
    )
    undefined = base.mark_rect(color=GREY).encode(
        opacity=alt.condition(f"isValid(datum.{index})", alt.value(0), alt.value(1))
    )
    tiles = base.mark_rect().encode(color=alt.Color(f"{index}:Q", scale=scale, title=None).legend(orient="top"))
    chart = (undefined + tiles).properties(height=min(600, 160 + 40 * len(order)))
    if len(order) <= MOST_NUMBERED:
        ink = alt.condition(f"abs(datum.{index}) > 0.7", alt.value("white"), alt.value("#222"))
        numbers = base.mark_text().encode(text=alt.Text(f"{index}:Q", format=".2f"), color=ink)
        chart += numbers.transform_filter(f"isValid(datum.{index})")
    caption = f"Raters who agree are placed together. Grey is undefined. {_cut(overlap.height)}"
    return Figure(f"{INDICES[index]} for each pair of raters", chart, rows, caption)


def pair_spread(rows: pl.DataFrame, index: str) -> Figure:
    values = rows[index].drop_nulls()
    bins = _histogram(values.clip(-1, 1), np.linspace(-1, 1, BINS + 1))
    chart = (
        alt.Chart(bins, height=240)
        .mark_bar(color=ACCENT, binSpacing=0.5)
        .encode(
            x=alt.X("from:Q", bin="binned", title=INDICES[index], axis=alt.Axis(values=[-1, -0.5, 0, 0.5, 1])),
            x2="to:Q",
            y=alt.Y("count:Q", title="Pairs", axis=alt.Axis(tickMinStep=1)),
            tooltip=[number("from"), number("to"), "count:Q"],
        )
    )
    caption = f"Defined for {len(values):,} of {rows.height:,} pairs."
    return Figure(
        "Its distribution", chart, bins, caption + " Values under −1 count as −1." * bool((values < -1).any())
    )


def pair_boxes(run: Run, feature: str, index: str) -> Figure:
    rows = run.study.read("agreement.pair_quartiles", run=run.run, feature=feature).filter(statistic=index)
    order = categories_of(run, feature)
    scale = alt.Scale(domain=[-1, 1], clamp=True)
    base = alt.Chart(rows).encode(
        y=alt.Y("category:N", sort=order, title=None, axis=WIDE_LABELS),
        tooltip=["category:N", "pairs:Q", *map(number, ("lowest", "lower", "median", "upper", "highest"))],
    )
    whisker = base.mark_rule(color=GREY).encode(
        x=alt.X("lowest:Q", title=INDICES[index], scale=scale, axis=alt.Axis(tickCount=5)), x2="highest:Q"
    )
    box = base.mark_bar(size=14).encode(
        x="lower:Q", x2="upper:Q", color=alt.Color("category:N", scale=category_scale(order), legend=None)
    )
    median = base.mark_circle(color="white", stroke="#222", strokeWidth=1, size=40, opacity=1).encode(x="median:Q")
    chart = (whisker + box + median).properties(height=alt.Step(ROW - 4))
    return Figure("Category by category", chart, rows, "Range, quartiles and median.")


def _histogram(values: pl.Series, edges: np.ndarray) -> pl.DataFrame:
    counts, _ = np.histogram(values.round(9), edges)
    return pl.DataFrame({"from": edges[:-1], "to": edges[1:], "count": counts, "share": counts / max(len(values), 1)})


def _cut(raters: int) -> str:
    return f"The {MOST_RATERS} busiest of {raters:,} raters are drawn." if raters > MOST_RATERS else ""
