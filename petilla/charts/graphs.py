"""Directed graphs as small multiples, all with one layout."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from analytics.networks.layout import positions
from petilla.charts.figure import ACCENT, GREY, Figure

MOST_GRAPHS = 120
_WIDTH = 900
_GAP, _BARB, _BARB_ANGLE = 7, 10, 0.35


def graphs(title: str, titles: Mapping[int, str], arcs: pl.DataFrame, features: Sequence[str]) -> Figure:
    """`arcs` has `graph` (a key of `titles`), `parent`, `child`, `edge_confidence` and `arc_confidence`."""
    shown = list(titles)[:MOST_GRAPHS]
    label_width = min(7 * max(map(len, features)), 100)
    radius = max(52 if len(shown) > 4 else 80, 9 * len(features))
    columns = int(np.clip(_WIDTH // (2 * (radius + label_width) + 40), 1, len(shown)))
    width = _WIDTH if len(shown) > 1 else _WIDTH / 2
    across = width / columns
    wrapped = [textwrap.wrap(titles[graph], int(across / 6.5), max_lines=3, placeholder=" …") for graph in shown]
    above = radius + 20 + 14 * max(map(len, wrapped))
    down = above + radius + 46
    rows, places = divmod(np.arange(len(shown)), columns)
    centres = pl.DataFrame(
        {
            "graph": pl.Series(shown, dtype=pl.Int32),
            "title": [titles[graph] for graph in shown],
            "heading": ["\n".join(lines) for lines in wrapped],
            "x": (places + 0.5) * across,
            "y": rows * down + above + 14,
        }
    )
    outward = positions(len(features)) * (1, -1)
    nodes = pl.DataFrame({"feature": features, "dx": outward[:, 0], "dy": outward[:, 1]})
    nodes = centres.join(nodes, how="cross").with_columns(
        x=pl.col("x") + radius * pl.col("dx"), y=pl.col("y") + radius * pl.col("dy")
    )
    height = int(rows.max() + 1) * down
    at: dict[str, Any] = {
        "x": alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, width], nice=False)),
        "y": alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[height, 0], nice=False)),
    }
    tips = [alt.Tooltip(f"{kind}_confidence:Q", title=f"{kind} confidence", format=".0%") for kind in ("edge", "arc")]
    lines = alt.Chart(_strokes(arcs, nodes)).mark_rule(color=ACCENT, strokeCap="round")
    lines = lines.encode(
        **at,
        x2="x2:Q",
        y2="y2:Q",
        strokeWidth=alt.StrokeWidth("weight:Q", scale=alt.Scale(domain=[0, 1], range=[0.3, 2.4]), legend=None),
        tooltip=["parent:N", "child:N", *tips],
    )
    dots = alt.Chart(nodes.drop("title", "heading")).encode(**at, tooltip="feature:N")
    labels = dots.mark_text(
        color=GREY,
        fontSize=12,
        limit=label_width + 10,
        align=alt.expr("datum.dx > 0.1 ? 'left' : datum.dx < -0.1 ? 'right' : 'center'"),
        dx=alt.expr("9 * datum.dx"),
        dy=alt.expr("13 * datum.dy"),
    ).encode(text="feature:N")
    headings = alt.Chart(centres).mark_text(
        color=GREY, dy=-above, fontSize=12, fontWeight="bold", limit=across - 4, lineBreak="\n"
    )
    chart = alt.layer(
        lines,
        dots.mark_circle(color=GREY, size=70, opacity=1),
        labels,
        headings.encode(**at, text="heading:N", tooltip="title:N"),
    ).properties(width=width, height=height)
    caption = "An arrow is a dependence, not a cause."
    if arcs["edge_confidence"].count():
        caption += " Thicker edges recur more often when cells are resampled."
    if len(titles) > len(shown):
        caption += f" The first {len(shown)} of {len(titles)} graphs are drawn."
    return Figure(title, chart, arcs.with_columns(pl.col("graph").replace_strict(titles)), caption)


def _strokes(arcs: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """Three lines an arc: its shaft and two barbs."""
    ends = arcs.join(nodes.select("graph", "x", "y", parent="feature"), ["graph", "parent"]).join(
        nodes.select("graph", child="feature", x2="x", y2="y"), ["graph", "child"]
    )
    tail, head = (ends[x].to_numpy() + 1j * ends[y].to_numpy() for x, y in (("x", "y"), ("x2", "y2")))
    along = (head - tail) / np.abs(head - tail)
    tip = head - _GAP * along
    starts = [tail + _GAP * along, *(tip - _BARB * along * np.exp(turn * _BARB_ANGLE) for turn in (1j, -1j))]
    weight = pl.col("edge_confidence").fill_null(0.7)
    return pl.concat(
        ends.with_columns(x=start.real, y=start.imag, x2=tip.real, y2=tip.imag, weight=weight) for start in starts
    )
