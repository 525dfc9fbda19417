"""The tabs of the Similarity page."""

import numpy as np
import polars as pl
import streamlit as st

from analytics.checks.transform import UPWARD
from analytics.topology.catalogue import HAVING
from pages.components import session
from pages.components.display import open_cell, show_figure, show_table
from pages.components.gallery import Card, show_gallery
from pages.components.text import finding, plain
from pages.components.work import job_button
from petilla.charts.cell import data_uri, thumbnail
from petilla.charts.figure import Figure
from petilla.charts.similarity import study_map
from petilla.contents.labels import load_labels
from petilla.contents.measurements import sources
from petilla.contents.metrics import (
    DIAGRAM_METRICS,
    MAX_DIAGRAM_CELLS,
    VECTOR_METRICS,
    Metric,
    load_reach,
    metric_names,
)
from petilla.contents.trees import Reconstruction, load_trees
from petilla.exploring.similarity import load_diagram, load_space, read_upload, usual_transform
from petilla.names import listed
from petilla.summaries import neighbours as summary
from queries.study import Study

_NEIGHBOURS = 9
_UPLOADED = "Uploaded cell"


def _stored(target: str | None, choices: Metric) -> summary.Sources:
    return summary.stored_metrics(session.study(), target, choices, metric_names(["all"])) if target else ()


def show_finding(target: str | None, choices: Metric) -> None:
    if not target:
        finding("Look up the cells that resemble one. With labels, this page also tests which metric finds them best.")
    elif current := tuple((name, run) for name, run in _stored(target, choices) if not run.is_stale):
        finding(summary.hits_finding(session.kept(summary.merged_hits, current), target))


def show_metrics(target: str | None, choices: Metric) -> None:
    stored = _stored(target, choices)
    current = tuple((name, run) for name, run in stored if not run.is_stale)
    if len(current) < len(stored):
        st.warning("Some results are out of date: their data or method have changed.", icon=":material/history:")
    _offer_missing(str(target), choices, [name for name, _ in current])
    if not (shown := current or stored):
        return
    hits = session.kept(summary.merged_hits, shown)
    show_figure(session.kept(summary.hits_figure, shown))
    for title, table in zip(("Hits by metric", "Hits by one quantity alone"), summary.paper_tables(hits), strict=True):
        if table.height:
            st.markdown(f"**{title}**")
            show_table(table, title, height="content")
    for sentence in summary.exclusions(shown[0][1], hits):
        st.caption(plain(sentence))
    left_out = shown[0][1].table("neighbour_cells").drop_nulls("reason")
    if left_out.height:
        with st.expander("Cells left out"):
            show_table(left_out, "left out")


def _offer_missing(target: str, choices: Metric, done: list[str]) -> None:
    """The quick metrics first, then the slow ones."""
    missing = [name for name in metric_names(["all"]) if name not in done]
    quick = [name for name in missing if name not in DIAGRAM_METRICS]
    if not quick and (not missing or session.cached(sources)["shape"] > MAX_DIAGRAM_CELLS):
        return
    if not done:
        st.info("These metrics have not been tested yet.", icon=":material/info:")
    arguments = ["neighbours", str(session.study().path), f"--target={target}", "--metric", ",".join(quick or missing)]
    arguments += ["--arbor", choices.arbor, "--function", choices.function, *["--registered"] * choices.registered]
    job_button("Test the metrics" if quick else f"Also test {listed(missing)} (slower)", arguments)


def _choose_cell(cells: list[str]) -> str:
    if (asked := st.query_params.get("cell")) and asked not in cells:
        st.warning(plain(f"Cell {asked} has no such arbor to compare, so another is shown."))
    return st.selectbox("Cell", cells, key="cell", bind="query-params", persist_state="page")


def _upload() -> Reconstruction | None:
    usual = session.cached(usual_transform)
    with st.popover("Or upload one", icon=":material/upload:"):
        file = st.file_uploader("SWC, ASC or H5. It is not added to the study.", ["swc", "asc", "h5"])
        up = st.selectbox("Its upward axis", list(UPWARD), list(UPWARD).index(usual.up))
        scale = st.number_input("µm per unit", 1e-9, 1e9, usual.scale, format="%g")
    return read_upload(file.name, file.getvalue(), usual_transform(session.study(), up, scale)) if file else None


def show_alike(target: str | None, choices: Metric) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    name = row.selectbox("Metric", VECTOR_METRICS, key="metric", bind="query-params")
    metric = choices._replace(name=name)
    with row:
        cell, upload = _choose_cell(session.cached(load_space, metric).cells), _upload()
    found, cards, figure = (
        _alike(session.study(), metric, target, upload) if upload else session.cached(_alike, metric, target, cell)
    )
    if (clicked := show_gallery(cards, key="alike")) and clicked != _UPLOADED:
        open_cell(clicked)
    st.caption("Under each neighbour are its label and its distance. Each picture has its own scale.")
    show_figure(figure)
    show_table(found, "neighbours")


def _alike(
    study: Study, metric: Metric, target: str | None, query: str | Reconstruction
) -> tuple[pl.DataFrame, list[Card], Figure]:
    space = session.cached(load_space, metric)
    labels = load_labels(study, target) if target else None
    label_of = dict(labels.frame.iter_rows()) if labels else {}
    label = pl.col("cell").replace_strict(label_of, default=None, return_dtype=pl.String).alias("label")
    if isinstance(query, str):
        vector, own, trees = space.of_cell(query), query, list(load_trees(study, [query]))
    else:
        vector, own, trees = space.of_upload(study, query), None, [(_UPLOADED, query.tree())]
    found = space.nearest(vector, _NEIGHBOURS, besides=own).with_columns(label)
    notes = ["chosen", *(f"{distance:,.4g}" for distance in found["distance"])]
    cards = [
        Card(cell, data_uri(thumbnail(tree)), " · ".join(filter(None, [label_of.get(cell), note])))
        for (cell, tree), note in zip([*trees, *load_trees(study, found["cell"])], notes, strict=True)
    ]
    cells = space.on_map(space.vectors).select(pl.Series("cell", space.cells), "x", "y").with_columns(label)
    chosen = space.on_map(vector).with_columns(label=pl.lit(label_of.get(own), pl.String))
    categories = labels.categories if labels else ()
    return found, cards, study_map(cells, found["cell"].to_list(), chosen, categories, space.variance_shown)


def show_persistence(target: str | None, choices: Metric) -> None:
    cells, _ = session.cached(load_reach, choices)
    cell = _choose_cell(cells)
    figures = session.cached(_persistence_figures, cell, choices)
    if not figures:
        st.info(f"This cell was traced without {HAVING[choices.arbor]}, so it has no diagram.", icon=":material/info:")
    for pair in (figures[:2], figures[2:]):
        for column, figure in zip(st.columns(2), pair, strict=False):
            with column:
                show_figure(figure)


def _persistence_figures(study: Study, cell: str, choices: Metric) -> list[Figure]:
    from petilla.charts.persistence import persistence_figures

    pairs = load_diagram(study, cell, choices.arbor, choices.function)
    return persistence_figures(pairs, np.nanmax(load_reach(study, choices)[1])) if pairs.height else []
