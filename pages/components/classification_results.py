"""A stored classification: the grid, one pipeline's mistakes, its place in the panel, and its tree or rules."""

import polars as pl
import streamlit as st

from pages.components import session
from pages.components.display import open_cell, show_figure, show_table, show_tabs
from pages.components.gallery import Card, show_gallery
from pages.components.text import finding, plain
from petilla.charts import classification as charts
from petilla.charts.figure import Figure
from petilla.exploring import gallery
from petilla.runs import Run
from petilla.summaries import classification as summary

_MOST_DRAWN = 24
Key = tuple[str, str, str]
"""Target, model and selection."""


def show(run: Run) -> None:
    finding(summary.finding(run))
    show_notes(run)
    tabs = {"Accuracy": _show_accuracy, "Mistakes": _show_mistakes}
    if run.table("classification_raters").height:
        tabs["Against the raters"] = _show_panel
    if run.table("classification_rules").height:
        tabs["Trees and rules"] = _show_rules
    tabs["Method"] = _show_method
    show_tabs(tabs, run)


def show_notes(run: Run) -> None:
    if notes := summary.notes(run):
        st.caption(plain(" ".join(notes)))


def _figure(run: Run, name: str, key: Key | None = None) -> Figure:
    if key is None:
        return {"grid": charts.grid, "accuracies": charts.accuracies}[name](summary.table(run))
    classes = summary.of_pipeline(run, "classes", *key)
    if name == "confusion":
        return charts.confusion(summary.of_pipeline(run, "predictions", *key), classes["label"].to_list())
    return charts.recall(classes) if name == "recall" else charts.among_raters(summary.of_pipeline(run, "raters", *key))


def _choose_pipeline(run: Run, among: str) -> Key:
    """One of the pipelines that have rows in a table, the most accurate first."""
    keys = ["target", "model", "selection"]
    scores = run.table("classification_scores").join(run.table(among), on=keys, how="semi", maintain_order="left")
    with st.container(horizontal=True):
        if len(names := scores["target"].unique(maintain_order=True)) > 1:
            scores = scores.filter(target=st.selectbox("Target", names, key="target", width=320, bind="query-params"))
        ranked = scores.sort("accuracy", descending=True, maintain_order=True).to_dicts()
        rows = {summary.pipeline_name(row["model"], row["selection"]): row for row in ranked}
        row = ranked[0]
        if len(rows) > 1:
            row = rows[st.selectbox("Model", rows, key="model", width=320, bind="query-params")]
    if summary.sentence(row) not in summary.finding(run):
        finding(summary.sentence(row))
    return row["target"], row["model"], row["selection"]


def _show_accuracy(run: Run) -> None:
    scores = summary.table(run)
    if scores["model"].n_unique() > 1 and scores.height > scores["model"].n_unique():
        show_figure(session.kept(_figure, run, "grid"))
    show_figure(session.kept(_figure, run, "accuracies"))
    if scores.height == 1:
        show_figure(session.kept(_figure, run, "recall", scores.select("target", "model", "selection").row(0)))
    extra = run.table("classification_scores").select("brier", "calibration_error")
    show_table(scores.hstack(extra), "Scores")


def _show_mistakes(run: Run) -> None:
    key = _choose_pipeline(run, "classification_classes")
    left, right = st.columns([3, 2])
    with left:
        squares = show_figure(
            session.kept(_figure, run, "confusion", key), key=f"squares {run.run} {key}", selection="square"
        )
    with right:
        show_figure(session.kept(_figure, run, "recall", key))

    predictions = summary.of_pipeline(run, "predictions", *key)
    if squares:
        label, predicted = squares[0]["label"], squares[0]["predicted"]
        heading, rows = f"Labelled {label}, predicted {predicted}", predictions.filter(label=label, predicted=predicted)
    else:
        heading, rows = "The most confident mistakes", predictions.filter(pl.col("label") != pl.col("predicted"))
    cells = (
        rows.group_by("cell", "label", "predicted", maintain_order=True)
        .agg(pl.mean("probability"), repeats=pl.len())
        .sort("repeats", "probability", descending=True, maintain_order=True)
    )
    st.markdown(f"**{plain(heading)}**")
    if cells.is_empty():
        st.caption("There are none.")
        return
    shown = cells.unique("cell", keep="first", maintain_order=True).head(_MOST_DRAWN)
    if pictures := session.cached(gallery.pictures, tuple(shown["cell"])):
        cards = [
            Card(cell, pictures.get(cell), label, f"as {predicted}" if label != predicted else "")
            for cell, label, predicted, *_ in shown.iter_rows()
        ]
        if clicked := show_gallery(cards, key="mistakes"):
            open_cell(clicked)
    show_table(cells if run.parameters["repeats"] > 1 else cells.drop("repeats"), "Cells")


def _show_panel(run: Run) -> None:
    key = _choose_pipeline(run, "classification_raters")
    show_figure(session.kept(_figure, run, "raters", key))


def _show_rules(run: Run) -> None:
    key = _choose_pipeline(run, "classification_rules")
    st.code("\n".join(summary.of_pipeline(run, "rules", *key)["text"]), language=None, wrap_lines=key[1] != "j48")
    st.caption(
        "Fitted to all the cells, so its counts flatter it. The accuracy above is from cells that were held out."
    )


def _show_method(run: Run) -> None:
    finding(summary.methods(run))
    if (excluded := run.table("classification_exclusions")).height:
        st.markdown("**Labelled cells that were left out**")
        show_table(excluded, "Left out")
