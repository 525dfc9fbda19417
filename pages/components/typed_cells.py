"""A stored prediction: one cell beside its nearest labelled examples, and all the cells."""

import polars as pl
import streamlit as st

from pages.components import session
from pages.components.classification_results import show_notes
from pages.components.display import open_cell, open_tab, show_figure, show_table
from pages.components.gallery import Card, show_gallery
from pages.components.text import finding, plain
from petilla.analyses import prediction
from petilla.charts import classification as charts
from petilla.charts.figure import Figure
from petilla.exploring import gallery
from petilla.runs import Run
from petilla.summaries import prediction as summary
from queries.study import Study


def show(run: Run) -> None:
    # Viewers were given this study, not the one that the model learned from.
    other = prediction.training_study(run) if session.can_edit() else None
    if session.can_edit() and other is None:
        st.warning("The study that this was learned from has changed or moved since.", icon=":material/history:")
    finding(summary.finding(run))
    show_notes(run)
    name, tab = open_tab(["One cell", "All cells", "Method"], key="view")
    typed = run.table("predictions")
    with tab:
        if name == "One cell":
            cell = st.selectbox("Cell", typed["cell"].to_list(), key="typed", width=320, bind="query-params")
            examples = run.table("prediction_examples").filter(cell=cell)
            drawn = session.kept(_example_pictures, other, tuple(examples["example"]), run) if other else {}
            _show_cell(run, cell, examples, drawn)
        elif name == "All cells":
            show_figure(session.kept(_overview, run))
            show_table(typed, "Predictions")
        else:
            finding(summary.methods(run))


def _overview(run: Run) -> Figure:
    return charts.typed_cells(run.table("predictions"))


def _example_pictures(other: Study, cells: tuple[str, ...], _run: Run) -> dict[str, str]:
    return gallery.pictures(other, cells)


def _show_cell(run: Run, cell: str, examples: pl.DataFrame, drawn: dict[str, str]) -> None:
    row = run.table("predictions").filter(cell=cell).row(0, named=True)
    if row["is_unlike_anything_seen"]:
        st.warning("This cell is unlike anything seen in training. It may be of another type, or measured otherwise.")
    st.markdown("**The cell and its nearest labelled examples**")
    if picture := session.cached(gallery.pictures, (cell,)).get(cell):
        cards = [Card(cell, picture, "The cell to type", f"{row['label']}, {row['probability']:.0%}")]
        cards += [Card(name, drawn.get(name), label) for name, label in examples.select("example", "label").rows()]
        if show_gallery(cards, key="examples") == cell:
            open_cell(cell)
    else:
        show_table(examples.drop("cell"), "Nearest examples")
    show_figure(charts.chances(run.table("prediction_probabilities").filter(cell=cell)))
    st.markdown(f"**The measures that decided for {plain(row['label'])} over {plain(row['runner_up'])}**")
    headings = {
        "value": "this cell",
        "label_median": f"median of {row['label']}",
        "runner_up_median": f"median of {row['runner_up']}",
        "contribution": "added log odds",
    }
    measures = run.table("prediction_measures").filter(cell=cell).drop("cell", "rank").rename(headings)
    show_table(measures, "Deciding measures")
