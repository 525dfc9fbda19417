"""Measures across types of cell."""

import altair as alt
import numpy as np
import polars as pl

from analytics.morphometrics.catalogue import PART_TITLES
from analytics.morphometrics.ranking import REPEAT_CORRELATION
from petilla.charts.figure import Figure, category_scale, cell_click, colours
from petilla.exploring.morphometrics import ByType, Separation

MOST_DOTS = 3000
MOST_MAPS = 12
_FEW_TICKS = alt.Axis(tickCount=8)
_ROW = 46  # pixels
_MAP_SIDE, _MAP_HEIGHT, _MAP_PIXELS = 500, 900, 0.165  # µm shown to either side and up or down; pixels per µm


def strip_figure(compared: ByType, is_logarithmic: bool = False) -> Figure:
    """A dot per cell and a box per type."""
    about, values, summary = compared.about, compared.values, compared.summary
    title = about["measure"] + (f" ({about['unit']})" if about["unit"] else "")
    row = pl.format("{} ({})", "type", pl.len().over("type"))
    dots = values.with_columns(row=row).sample(min(values.height, MOST_DOTS), seed=0)
    dots = dots.with_columns(jitter=np.random.default_rng(0).uniform(0, 1, dots.height))
    boxes = summary.with_columns(row=pl.format("{} ({})", "type", "cells"))
    scale = alt.Scale(type="log" if is_logarithmic else "linear", zero=False, nice=False, padding=12)
    y = alt.Y("row:N", title=None, sort=boxes["row"].to_list(), axis=alt.Axis(labelLimit=260))
    colour = alt.Color("type:N", scale=category_scale(compared.categories), legend=None)
    base = alt.Chart(boxes).encode(y=y, color=colour, tooltip=["type:N", alt.Tooltip("median:Q", format=",.4~r")])
    chart = alt.layer(
        base.mark_bar(opacity=0.22, height=_ROW - 12).encode(
            x=alt.X("lower_quartile:Q", title=title, scale=scale, axis=_FEW_TICKS), x2="upper_quartile:Q"
        ),
        base.mark_tick(thickness=3, size=_ROW - 12, opacity=1).encode(x="median:Q"),
        alt.Chart(dots)
        .mark_circle(size=42, opacity=0.75, cursor="pointer")
        .encode(
            x="value:Q",
            y=y,
            yOffset=alt.YOffset("jitter:Q", scale=alt.Scale(domain=[-0.25, 1.25])),
            color=colour,
            tooltip=["cell:N", "type:N", alt.Tooltip("value:Q", format=",.4~r")],
        )
        .add_params(cell_click()),
    ).properties(height=_ROW * boxes.height + 80)
    caption = "Boxes span the quartiles, with a line at the median. Click a dot to open its cell."
    if dots.height < values.height:
        caption += f" The dots are a random {dots.height:,} of the cells."
    return Figure(about["measure"], chart, values, caption, opens_cells=True)


def separation_figure(separation: Separation) -> Figure:
    """A bar for each of the best measures, in the colour of the type that has more of it."""
    first, second = separation.types
    best = separation.best.with_columns(
        larger_in=pl.when(pl.col("auc") > 0.5).then(pl.lit(first)).otherwise(pl.lit(second))
    )
    palette = dict(zip(separation.categories, colours(separation.categories), strict=True))
    scale = alt.Scale(domain=[first, second], range=[palette[first], palette[second]])
    chart = (
        alt.Chart(best, height=24 * best.height + 100)
        .mark_bar()
        .encode(
            x=alt.X(
                "separation:Q",
                title="Separation (0 none, 1 no overlap)",
                scale=alt.Scale(domain=[0, 1]),
                axis=_FEW_TICKS,
            ),
            y=alt.Y("measure:N", title=None, sort=None, axis=alt.Axis(labelLimit=320)),
            color=alt.Color("larger_in:N", title="Larger in", scale=scale, legend=alt.Legend(orient="top")),
            opacity=alt.when(alt.datum.p_value <= 0.05).then(alt.value(1)).otherwise(alt.value(0.35)),
            tooltip=["measure:N", "definition:N", alt.Tooltip("auc:Q", format=".2f"), "p_value:Q"],
        )
    )
    caption = (
        f"A measure is skipped if it repeats a better one (rank correlation of {REPEAT_CORRELATION} or more). "
        "Pale bars are within what the best of so many measures reaches by chance."
    )
    return Figure("The measures that separate them best", chart, best, caption)


def mean_sholl_figure(curves: pl.DataFrame, part: str, categories: tuple[str, ...]) -> Figure:
    crossings, error = pl.col("crossings"), pl.col("standard_error").fill_null(0)
    legend = alt.Legend(title=None, values=curves["type"].unique(maintain_order=True).to_list(), symbolOpacity=1)
    base = alt.Chart(curves.with_columns(low=crossings - error, high=crossings + error), height=320).encode(
        x=alt.X(
            "radius:Q", title="Distance from the soma (µm)", scale=alt.Scale(zero=True, nice=False), axis=_FEW_TICKS
        ),
        color=alt.Color("type:N", scale=category_scale(categories), legend=legend),
    )
    band = base.mark_area(opacity=0.15).encode(y=alt.Y("low:Q", title="Crossings"), y2="high:Q")
    line = base.mark_line().encode(y="crossings:Q", tooltip=["type:N", "cells:Q"])
    caption = "Each type's mean, and one standard error to either side."
    return Figure(f"{PART_TITLES[part]}: Sholl curves", band + line, curves, caption)


def mean_density_figure(maps: pl.DataFrame, part: str) -> Figure:
    sizes = maps.unique("type", maintain_order=True).sort("cells", descending=True, maintain_order=True)
    zoom = 2 if part == "dendrite" else 1
    side, height = _MAP_SIDE / zoom, _MAP_HEIGHT / zoom
    right = maps.join(sizes.head(MOST_MAPS), on="type", how="semi").filter(pl.col("density") > 0)
    right = right.filter(pl.col("left") < side, pl.col("bottom") < height, pl.col("top") > -height)
    tiles = pl.concat([right, right.with_columns(left=-pl.col("right"), right=-pl.col("left"))])
    ticks = alt.Axis(tickCount=3, grid=False)
    chart = (
        alt.Chart(tiles.with_columns(panel=pl.format("{} ({})", "type", "cells")))
        .mark_rect(clip=True)
        .encode(
            x=alt.X("left:Q", title="Sideways (µm)", scale=alt.Scale(domain=[-side, side], nice=False), axis=ticks),
            x2="right:Q",
            y=alt.Y("bottom:Q", title="Height (µm)", scale=alt.Scale(domain=[-height, height], nice=False), axis=ticks),
            y2="top:Q",
            color=alt.Color("density:Q", title="%", scale=alt.Scale(type="sqrt", scheme="inferno", domainMin=0)),
        )
        .properties(width=2 * _MAP_SIDE * _MAP_PIXELS, height=2 * _MAP_HEIGHT * _MAP_PIXELS, view={"fill": "black"})
        .facet(alt.Facet("panel:N", title=None, header=alt.Header(labelLimit=165)), columns=4)
        .resolve_axis(x="independent")
    )
    caption = "Mean share of the length per 100 × 100 µm, with the soma at 0 and left and right averaged."
    if sizes.height > MOST_MAPS:
        caption += f" The {MOST_MAPS} largest types are shown."
    return Figure(f"{PART_TITLES[part]}: density maps", chart, maps, caption)
