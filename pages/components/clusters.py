"""The tabs of the Clusters page."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl
import streamlit as st

from data.plurals import counted
from pages.components import session
from pages.components.display import open_cell, show_figure, show_table
from pages.components.gallery import Card, show_gallery
from pages.components.text import finding, plain
from petilla.charts import clusters as charts
from petilla.charts import measured_clusters, physiology, rated_clusters
from petilla.charts.figure import Figure
from petilla.contents import labels
from petilla.exploring import gallery
from petilla.exploring.clusters import compare, save_as_attribute
from petilla.runs import Run
from petilla.summaries import clusters as summary
from queries.study import Study

_MOST_CARDS = 24


def _draw(study: Study, chart: Callable[[Run], Figure], run: Run) -> Figure:
    return chart(replace(run, study=study))


def _show(chart: Callable[[Run], Figure], run: Run) -> None:
    show_figure(session.cached(_draw, chart, run))


def views(run: Run) -> dict[str, Callable[[Run], None]]:
    method = run.parameters["method"]
    overview = _measured if "using" in run.parameters else _rated
    tabs: dict[str, Callable[[Run], None]] = {"Clusters": overview, "Cells": _members, "Exemplars": _exemplars}
    if "using" in run.parameters:
        tabs["Dendrogram" if method == "ward" else "Heat map"] = lambda run: _show(measured_clusters.heat_map, run)
        tabs["Components"] = lambda run: _show(measured_clusters.scatter_matrix, run)
    if run.table("cluster_trials").height > 1:
        tabs["Preference" if method == "affinity" else "Choice of k"] = _trials
    return tabs | {"Labels": _labels, "Method": _method}


def _filled(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(column.name for column in frame if column.count())


def _open_cluster(number: int) -> None:
    st.session_state.update(tab="Cells", cluster=number)


def _rated(run: Run) -> None:
    _show(rated_clusters.checkerboard if run.parameters["method"] == "kmodes" else rated_clusters.parallel_votes, run)
    for number, cells, description in run.table("clusters").select("cluster", "cells", "description").iter_rows():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(f"Cluster {number}: {counted(cells, 'cell')}", on_click=_open_cluster, args=(number,), width=190)
            st.markdown(plain(description), width="stretch")


def _measured(run: Run) -> None:
    _show(measured_clusters.component_map, run)
    rows = _filled(run.table("clusters").select("cluster", "cells", "stability", "description"))
    stability = st.column_config.ProgressColumn(
        min_value=0,
        max_value=1,
        format="%.2f",
        help=f"How well the cluster is found again in samples of the cells. From {summary.STABLE} it is stable.",
    )

    def open_chosen() -> None:
        for row, _ in st.session_state["chosen cluster"]["selection"]["cells"]:
            _open_cluster(rows["cluster"][row])

    st.dataframe(
        rows,
        hide_index=True,
        height="content" if rows.height <= 20 else "auto",
        column_config={"stability": stability},
        key="chosen cluster",
        on_select=open_chosen,
        selection_mode="single-cell",
    )
    st.caption("Click a row for the cluster's cells and the measures that define it.")


def _cards(captions: dict[str, str], key: str) -> bool:
    """Draw those of the cells that have a drawing, and say whether any has."""
    pictures = session.cached(gallery.pictures, tuple(captions))
    cards = [Card(cell, pictures[cell], caption) for cell, caption in captions.items() if cell in pictures]
    if cards and (clicked := show_gallery(cards, key=key)):
        open_cell(clicked)
    return bool(cards)


def _members(run: Run) -> None:
    clusters = run.table("clusters")
    number = st.selectbox("Cluster", clusters["cluster"].to_list(), key="cluster", bind="query-params", width=200)
    finding(clusters.filter(cluster=number)["description"].item())
    if "using" in run.parameters:
        defining = run.table("cluster_measures").filter(cluster=number).drop("cluster", "rank")
        auc = st.column_config.NumberColumn("AUC", format="%.2f", help="How often a member exceeds another cell.")
        show_table(defining, f"what defines cluster {number}", column_config={"auc": auc})
    cells = run.table("cluster_cells").filter(cluster=number).sort("is_exemplar", descending=True, maintain_order=True)
    drawn = session.cached(gallery.directory).filter(pl.col("is_reconstructed") | pl.col("is_scanned"))
    first = cells.join(drawn, on="cell", how="semi", maintain_order="left").head(_MOST_CARDS)
    _cards(
        {cell: "exemplar" * is_exemplar for cell, is_exemplar in first.select("cell", "is_exemplar").rows()}, "members"
    )
    st.caption("Click a cell to open it.")
    show_table(_filled(cells.select("cell", "is_exemplar", "label")), f"cells of cluster {number}")
    if session.can_edit():
        _save(run, number)


def _save(run: Run, number: int) -> None:
    with st.form("save clusters"):
        name = st.text_input("Save as a cell attribute", "cluster")
        scope = st.radio(
            "What to save", ["Every cell's cluster", f"Cluster {number} only, as yes or no"], horizontal=True
        )
        if st.form_submit_button("Save"):
            count = save_as_attribute(run, name, number if scope.startswith("Cluster") else None)
            st.success(plain(f"{count:,} cells now have the attribute '{name.strip()}'."))


def _exemplars(run: Run) -> None:
    clusters = run.table("clusters")
    if run.parameters["method"] != "affinity":
        st.caption("An exemplar here is the cell nearest its cluster's centre.")
    names = {cell: f"cluster {number}" for number, cell in clusters.select("cluster", "exemplar").head(60).iter_rows()}
    _cards(names, "exemplars")
    if firing := session.cached(
        physiology.firing_patterns, tuple((cell, f"{name}: {cell}") for cell, name in names.items())
    ):
        show_figure(firing)
    if "using" in run.parameters:
        _show(measured_clusters.exemplar_profiles, run)
    show_table(clusters.select("cluster", cell="exemplar", description="description"), "exemplars")


def _trials(run: Run) -> None:
    _show(charts.trials, run)
    show_table(_filled(run.table("cluster_trials").drop("trial")), "trials")


def _labels(run: Run) -> None:
    own = run.parameters.get("target")
    targets = list(dict.fromkeys([*filter(None, [own]), *labels.targets(session.study())]))
    if not targets:
        st.info("The study has no labels to compare with. Import a table of cells.", icon=":material/info:")
        return
    target = st.selectbox("Compare with", targets, key="labels", bind="query-params", width=320)
    known = session.cached(labels.load_labels, target)
    found = compare(run, known.frame)
    finding(summary.scores_in_words(target, run.table("clusters").height, found.exemplar_accuracy, found.adjusted_rand))
    if found.counts.height:
        show_figure(charts.label_table(found.counts, target, known.categories))
        st.caption(f"Accuracy is over {found.scored_cells:,} labelled cells whose exemplar is another labelled cell.")


def _method(run: Run) -> None:
    finding(summary.methods(run))
    for citation in summary.citations(run):
        st.caption(plain(citation))
    if (left_out := run.table("cluster_exclusions")).height:
        st.markdown("**Left out**")
        show_table(left_out, "left out")
