"""Charts of how well classifiers do, and of the cells that they type."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from petilla.charts.figure import ACCENT, GREY, PALETTE, Figure, category_scale, cell_click

_SHARE = alt.Scale(domain=[0, 1])
_PERCENT = alt.Axis(format="%", tickCount=5)
_WHOLE_LABELS = alt.Axis(labelLimit=260)


def _percent(field: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", format=".1%")


def _ink(field: str, dark_above: float) -> Any:
    """Text that can be read on a square of any shade."""
    return alt.when(alt.datum[field] > dark_above).then(alt.value("white")).otherwise(alt.value("black"))


def accuracies(scores: pl.DataFrame) -> Figure:
    """Each pipeline's accuracy with its interval, beside the baseline."""
    selection = pl.when(pl.col("selection") != "none").then("selection")
    varying = [part for part in (pl.col("target"), pl.col("model"), selection) if scores.select(part).n_unique() > 1]
    rows = scores.with_columns(name=pl.concat_str(varying or ["model"], separator=" · ", ignore_nulls=True))
    base = alt.Chart(rows).encode(
        y=alt.Y("name:N", sort=None, title=None, axis=_WHOLE_LABELS),
        tooltip=["name:N", *map(_percent, ("accuracy", "low", "high", "baseline"))],
    )
    chart = alt.layer(
        base.mark_rule(color=ACCENT).encode(x=alt.X("low:Q", title="Accuracy", scale=_SHARE, axis=_PERCENT), x2="high"),
        base.mark_point(filled=True, size=70, opacity=1, color=ACCENT).encode(x="accuracy:Q"),
        base.mark_tick(color=GREY, thickness=2).encode(x="baseline:Q"),
    ).properties(height=alt.Step(22))
    caption = "Held-out accuracy with its exact 95% interval. The grey tick is always guessing the largest class."
    return Figure("Accuracy", chart, scores, caption)


def grid(scores: pl.DataFrame) -> Figure:
    """Models across, and selections (and targets, if there are several) down."""
    parts = [name for name in ("target", "selection") if scores[name].n_unique() > 1] or ["target"]
    lowest, highest = scores.select(pl.min("accuracy"), high=pl.max("accuracy")).row(0)
    rows = scores.with_columns(
        row=pl.concat_str(parts, separator=" · "),
        text=pl.format(
            "{}%{}",
            (100 * pl.col("accuracy")).round().cast(pl.Int32),
            pl.when(pl.col("p_corrected") < 0.05).then(pl.lit("*")).otherwise(pl.lit("")),
        ),
    )
    p_values = [alt.Tooltip(f"{name}:Q", format=".2g") for name in ("p_value", "p_corrected")]
    base = alt.Chart(rows).encode(
        x=alt.X("model:N", sort=None, title=None, axis=alt.Axis(orient="top", labelAngle=0)),
        y=alt.Y("row:N", sort=None, title=None, axis=_WHOLE_LABELS),
        tooltip=["target:N", "model:N", "selection:N", *map(_percent, ("accuracy", "baseline")), *p_values],
    )
    shade = alt.Color("accuracy:Q", scale=alt.Scale(scheme="blues", domain=[lowest - 0.01, highest]), legend=None)
    chart = alt.layer(
        base.mark_rect().encode(color=shade),
        base.mark_text().encode(text="text:N", color=_ink("accuracy", (lowest + highest) / 2)),
    ).properties(height=alt.Step(34))
    caption = "Held-out accuracy. A star marks those above the baseline at a corrected p under 0.05."
    return Figure("The grid", chart, scores, caption)


def confusion(predictions: pl.DataFrame, classes: Sequence[str]) -> Figure:
    """Labels down and predictions across. A click sets the parameter `square`."""
    counts = (
        predictions.group_by("label", "predicted")
        .agg(cells=(pl.len() / predictions["repeat"].n_unique()).round(1))
        .with_columns(share=pl.col("cells") / pl.col("cells").sum().over("label"))
        .sort("label", "predicted")
    )
    order = alt.Scale(domain=list(classes))
    square = alt.selection_point(name="square", fields=["label", "predicted"])
    base = alt.Chart(counts).encode(
        x=alt.X("predicted:N", scale=order, title="Predicted", axis=alt.Axis(labelAngle=-40, labelOverlap=False)),
        y=alt.Y("label:N", scale=order, title="Label", axis=alt.Axis(labelLimit=160, titlePadding=12)),
        tooltip=["label:N", "predicted:N", "cells:Q", _percent("share")],
    )
    squares = base.mark_rect(stroke=PALETTE[1], cursor="pointer").encode(
        color=alt.Color("share:Q", scale=alt.Scale(scheme="blues", domain=[0, 1]), legend=None),
        strokeWidth=alt.when(square, empty=False).then(alt.value(3)).otherwise(alt.value(0)),
    )
    numbers = base.mark_text(cursor="pointer").encode(text="cells:Q", color=_ink("share", 0.5))
    chart = alt.layer(squares.add_params(square), numbers).properties(height=alt.Step(_row_height(len(classes))))
    return Figure("Confusions", chart, counts, "Cells, shaded by their share of the row. Click a square to see them.")


def _row_height(classes: int) -> int:
    return max(16, min(60, 280 // classes))


def recall(classes: pl.DataFrame) -> Figure:
    rare = pl.when("is_rare").then(pl.lit(", rare")).otherwise(pl.lit(""))
    base = alt.Chart(classes.with_columns(name=pl.format("{} ({}{})", "label", "cells", rare))).encode(
        y=alt.Y("name:N", sort=None, title=None, axis=_WHOLE_LABELS),
        tooltip=["label:N", "cells:Q", *map(_percent, ("recall", "low", "high", "precision"))],
    )
    chart = alt.layer(
        base.mark_rule(color=ACCENT).encode(x=alt.X("low:Q", title="Recall", scale=_SHARE, axis=_PERCENT), x2="high"),
        base.mark_point(filled=True, size=70, opacity=1, color=ACCENT).encode(x="recall:Q"),
    ).properties(height=alt.Step(_row_height(classes.height)))
    return Figure("Recall", chart, classes, "The share of each class that was recognised, with its 95% interval.")


def among_raters(raters: pl.DataFrame) -> Figure:
    """Each rater beside the model on that rater's cells, the best rater first."""
    raters = raters.sort("expert_accuracy", "rater", descending=[True, False])
    names = {"expert_accuracy": "The rater", "model_accuracy": "The model, on that rater's cells"}
    rows = raters.rename(names).unpivot(list(names.values()), index=["rater", "cells"], variable_name="who")
    scale = alt.Scale(domain=list(names.values()), range=[GREY, ACCENT])
    chart = (
        alt.Chart(rows)
        .mark_point(filled=True, size=60, opacity=0.9)
        .encode(
            x=alt.X("rater:N", sort=None, title="Rater", axis=alt.Axis(labelOverlap=True)),
            y=alt.Y("value:Q", title="Matches the others' majority", scale=alt.Scale(zero=False), axis=_PERCENT),
            color=alt.Color("who:N", scale=scale, legend=alt.Legend(title=None, orient="top", labelLimit=300)),
            shape=alt.Shape("who:N", scale=alt.Scale(domain=list(names.values()), range=["circle", "diamond"])),
            tooltip=["rater:N", "who:N", "cells:Q", _percent("value")],
        )
        .properties(height=340)
    )
    caption = "Each rater is scored against the majority of the others, and the model against the same majority."
    return Figure("The machine as one more rater", chart, raters, caption)


def typed_cells(predictions: pl.DataFrame) -> Figure:
    """A mark for each cell, at the probability of its label."""
    kinds = ["Like the training cells", "Unlike anything seen"]
    rows = predictions.with_columns(kind=pl.Series(kinds).gather(predictions["is_unlike_anything_seen"].cast(int)))
    labels = predictions["label"].unique().sort().to_list()
    chart = (
        alt.Chart(rows)
        .mark_point(filled=True, size=70, cursor="pointer")
        .encode(
            x=alt.X("probability:Q", title="Probability of the label", scale=_SHARE, axis=_PERCENT),
            y=alt.Y("label:N", title=None, axis=_WHOLE_LABELS),
            color=alt.Color(
                "kind:N",
                scale=category_scale(kinds),
                legend=alt.Legend(title=None, orient="top", labelLimit=300),
            ),
            shape=alt.Shape("kind:N", scale=alt.Scale(domain=kinds, range=["circle", "cross"])),
            tooltip=["cell:N", "label:N", _percent("probability"), "runner_up:N"],
        )
        .add_params(cell_click())
        .properties(height=alt.Step(_row_height(len(labels))))
    )
    return Figure("Typed cells", chart, predictions, "Each mark is a cell.", opens_cells=True)


def chances(probabilities: pl.DataFrame) -> Figure:
    """One cell's most probable classes."""
    rows = probabilities.sort("probability", descending=True)
    chart = (
        alt.Chart(rows.head(10))
        .mark_bar(color=ACCENT)
        .encode(
            x=alt.X("probability:Q", title=None, scale=_SHARE, axis=_PERCENT),
            y=alt.Y("label:N", sort=None, title=None, axis=_WHOLE_LABELS),
            tooltip=["label:N", _percent("probability")],
        )
        .properties(height=alt.Step(28))
    )
    return Figure("Probabilities", chart, rows)
