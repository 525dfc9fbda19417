"""Charts of a panel's agreement on features, categories and cells."""

import altair as alt
import polars as pl

from petilla.charts.figure import ACCENT, GREY, PALETTE, Figure, category_scale, cell_click
from petilla.runs import Run
from petilla.summaries.agreement import disputed_cells, part

ROW = 26
MOST_DISPUTED = 20
MOST_MERGES = 40
MOST_IN_GRID = 40
WIDE_LABELS = alt.Axis(labelLimit=340, labelOverlap=False, labelFlush=False)


def categories_of(run: Run, feature: str) -> list[str]:
    return part(run, "coefficients", feature)["category"].drop_nulls().unique(maintain_order=True).to_list()


def number(field: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", format=".3f")


def forest(rows: pl.DataFrame, label: str, title: str, colour: alt.Color | None = None) -> alt.LayerChart:
    """A dot with its interval for each row, in the rows' order. Hollow where the interval is unreliable."""
    rows = rows.select(label, "value", "low", "high", "is_reliable", "note")
    base = alt.Chart(rows).encode(
        y=alt.Y(f"{label}:N", sort=rows[label].to_list(), title=None, axis=WIDE_LABELS),
        color=colour or alt.value(ACCENT),
        tooltip=[f"{label}:N", number("value"), number("low"), number("high"), alt.Tooltip("remark:N", title="note")],
    )
    lowest = min([0.0, *rows["low"].drop_nulls()])
    interval = base.mark_rule(strokeWidth=2).encode(
        x=alt.X("low:Q", title=title, scale=alt.Scale(domain=[lowest, 1]), axis=alt.Axis(tickCount=5, grid=True)),
        x2="high:Q",
    )
    dot = base.mark_point(size=90, filled=True, opacity=1, strokeWidth=2).encode(
        x="value:Q",
        stroke=alt.Stroke(colour.shorthand, scale=colour["scale"], legend=None) if colour else alt.value(ACCENT),
        fillOpacity=alt.condition("datum.is_reliable", alt.value(1), alt.value(0)),
    )
    return (interval + dot).transform_calculate(remark="datum.note || ''").properties(height=alt.Step(ROW))


def heat_map(
    rows: pl.DataFrame, row: str, column: str, value: str, order: list[str]
) -> alt.LayerChart | alt.FacetChart:
    """Shares between categories. `row` and `column` are also the axes' titles."""
    base = alt.Chart(rows).encode(
        y=alt.Y(f"{row}:N", sort=order, axis=WIDE_LABELS),
        x=alt.X(f"{column}:N", sort=order, axis=alt.Axis(labelAngle=-35, labelOverlap=False, labelFlush=False)),
        tooltip=[number(name) if kind.is_float() else f"{name}:N" for name, kind in rows.schema.items()],
    )
    tiles = base.mark_rect().encode(
        color=alt.Color(f"{value}:Q", scale=alt.Scale(domain=[0, 1], range=["#F3F7FB", ACCENT]), legend=None)
    )
    text = base.mark_text(fontSize=11).encode(
        text=alt.Text(f"{value}:Q", format=".0%"),
        color=alt.condition(alt.datum[value] > 0.55, alt.value("white"), alt.value("#222")),
    )
    layers = [tiles, text] if len(order) <= 20 else [tiles]
    return alt.layer(*layers).properties(height=alt.Step(ROW + 4))


def features(run: Run) -> Figure:
    rows = run.table("agreement_coefficients").filter(pl.col("category").is_null(), statistic="fleiss_pi")
    caption = "0 is chance and 1 is unanimity. 95% intervals; hollow where the cells are too few."
    return Figure("Agreement on each feature", forest(rows, "feature", "Fleiss' pi"), rows, caption)


def terms(run: Run, feature: str) -> Figure:
    rows = part(run, "coefficients", feature).filter(statistic="pi_one_vs_rest")
    rows = rows.sort("value", descending=True, nulls_last=True)
    colour = alt.Color("category:N", scale=category_scale(categories_of(run, feature)), legend=None)
    chart = forest(rows, "category", "Pi of the category against all others", colour)
    caption = "95% intervals; hollow where the cells are too few."
    return Figure(f"How alike the terms of {feature} are used", chart, rows, caption)


def frequencies(run: Run, feature: str) -> Figure:
    rows = part(run, "frequencies", feature).filter(pl.col("rater").is_null()).select("category", "ratings", "share")
    order = categories_of(run, feature)
    chart = (
        alt.Chart(rows, height=alt.Step(ROW))
        .mark_bar()
        .encode(
            y=alt.Y("category:N", sort=order, title=None, axis=WIDE_LABELS),
            x=alt.X("share:Q", title="Share of ratings", axis=alt.Axis(format="%", tickCount=5)),
            color=alt.Color("category:N", scale=category_scale(order), legend=None),
            tooltip=["category:N", "ratings:Q", number("share")],
        )
    )
    return Figure(f"How often each term of {feature} is used", chart, rows, f"{rows['ratings'].sum():,} ratings.")


def confusion(run: Run, feature: str) -> Figure:
    rows = part(run, "confusion", feature).drop_nulls("share")
    commonest = rows.group_by("category", maintain_order=True).agg(pl.sum("pairs")).top_k(MOST_IN_GRID, by="pairs")
    order = [name for name in categories_of(run, feature) if name in commonest["category"]]
    shown = rows.filter(pl.col("category").is_in(order), pl.col("other").is_in(order))
    names = {"category": "One rater says", "other": "Another says"}
    caption = "Each row adds up to 100%. The diagonal is the category's observed agreement."
    if rows["category"].n_unique() > MOST_IN_GRID:
        caption += f" The {MOST_IN_GRID} commonest categories are drawn."
    chart = heat_map(shown.rename(names), names["category"], names["other"], "share", order)
    return Figure(f"Which categories of {feature} are confused", chart, rows, caption)


def merges(run: Run, feature: str, size: int) -> Figure:
    rows = part(run, "merges", feature).filter(size=size).drop_nulls("gain").sort("gain", descending=True)
    shown = rows if rows.height <= MOST_MERGES else pl.concat([rows.head(12), rows.tail(8)])
    chart = (
        alt.Chart(shown, height=alt.Step(20))
        .mark_bar()
        .encode(
            y=alt.Y("merged:N", sort=None, title=None, axis=WIDE_LABELS),
            x=alt.X("gain:Q", title="Change in pi", axis=alt.Axis(tickCount=5)),
            color=alt.condition("datum.gain > 0", alt.value(ACCENT), alt.value(PALETTE[1])),
            tooltip=["merged:N", number("fleiss_pi"), number("gain")],
        )
    )
    caption = "" if shown.height == rows.height else f"The best 12 and the worst 8 of {rows.height:,}."
    return Figure(f"Merging {'pairs' if size == 2 else 'triples'} of categories", chart, rows, caption)


def disputed(run: Run, feature: str) -> Figure:
    shown = disputed_cells(run, feature).head(MOST_DISPUTED)
    votes = run.study.read("ratings.votes", feature=feature).filter(pl.col("votes") > 0).join(shown, "cell", "semi")
    order = categories_of(run, feature)
    chart = (
        alt.Chart(votes, height=alt.Step(22))
        .mark_bar(cursor="pointer")
        .encode(
            y=alt.Y("cell:N", sort=shown["cell"].to_list(), title="Cell", axis=WIDE_LABELS),
            x=alt.X("votes:Q", title="Votes", axis=alt.Axis(tickMinStep=1)),
            color=alt.Color("category:N", scale=category_scale(order), title=None),
            tooltip=["cell:N", "category:N", "votes:Q"],
        )
        .add_params(cell_click())
    )
    return Figure("The most disputed cells", chart, votes, "Click a bar to open the cell.", opens_cells=True)


def planning(run: Run, feature: str) -> Figure:
    rows = part(run, "planning", feature)
    lines = (
        alt.Chart(rows)
        .mark_line(point=True)
        .encode(
            x=alt.X("cells:Q", title="Cells", scale=alt.Scale(type="log", nice=False)).axis(
                values=rows["cells"].unique().sort().to_list()
            ),
            y=alt.Y("half_width:Q", title="Half-width of pi's 95% interval"),
            color=alt.Color("raters:O", title="Ratings per cell", scale=alt.Scale(scheme="viridis")),
            tooltip=["raters:O", "cells:Q", number("half_width")],
        )
    )
    caption = "For cells and raters like this study's. Four times the cells halve the width."
    return Figure("How precise the next panel would be", lines.properties(height=380), rows, caption)


def what_if(before: pl.DataFrame, after: pl.DataFrame) -> Figure:
    """`before` and `after` are one feature's tables of coefficients."""
    is_shown = pl.col("statistic") == pl.when(pl.col("category").is_null()).then(pl.lit("fleiss_pi")).otherwise(
        pl.lit("pi_one_vs_rest")
    )
    old, new = (
        table.filter(is_shown).with_columns(label=pl.coalesce("category", pl.concat_str(pl.lit("All of "), "feature")))
        for table in (before, after)
    )
    marks = (
        alt.Chart(old.join(new, "label", "semi").select("label", "value"))
        .mark_tick(color=GREY, thickness=2, size=18)
        .encode(x="value:Q", y=alt.Y("label:N", sort=new["label"].to_list()), tooltip=[number("value")])
    )
    caption = "Lines are 95% intervals, and grey marks show the whole study as it is."
    return Figure("Pi under this what-if", forest(new, "label", "Fleiss' pi") + marks, after, caption)
