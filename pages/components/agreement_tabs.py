"""The Agreement page's tabs on features, categories and cells."""

import polars as pl
import streamlit as st

from pages.components.display import show_figure, show_table
from pages.components.session import kept
from pages.components.text import finding, plain
from pages.components.work import stored_run
from petilla.analyses.agreement import parameters
from petilla.charts import agreement as charts
from petilla.charts.raters import influence
from petilla.runs import Run
from petilla.summaries import agreement as summary
from petilla.summaries.agreement import part


def show_numbers(rows: pl.DataFrame, name: str) -> None:
    """A table of coefficients, to a fixed number of decimals, with notes only if there are any."""
    formats = {
        column: st.column_config.NumberColumn(format="%.4f" if column == "p_value" else "%.3f")
        for column, kind in rows.schema.items()
        if kind.is_float()
    }
    formats["note"] = st.column_config.TextColumn(width=260)
    if "note" in rows.columns and rows["note"].is_null().all():
        rows = rows.drop("note")
    show_table(rows, name, column_config=formats, height="content" if rows.height < 40 else "auto")


def overview(run: Run, feature: str) -> None:
    rows = (
        [kept(charts.features, run), kept(influence, run)],
        [kept(charts.terms, run, feature), kept(charts.frequencies, run, feature)],
        [kept(charts.confusion, run, feature)],
    )
    for row in rows:
        if drawn := [figure for figure in row if figure.data.height]:
            for column, figure in zip(st.columns(len(drawn), gap="large"), drawn, strict=True):
                with column:
                    show_figure(figure)


def coefficients(run: Run, feature: str) -> None:
    as_paper = st.toggle(
        "Test as the paper does",
        key="paper",
        bind="query-params",
        help="The paper draws every answer anew, and with it whether later questions are asked. Shuffling the "
        "answers, the default, gives exact p-values.",
    )
    shown = stored_run("agreement", parameters("paper"), "Run the paper's test") if as_paper else run
    if shown:
        rows = part(shown, "coefficients", feature).drop("cells", "is_reliable")
        show_numbers(rows, f"Agreement on {feature}")
        st.caption(plain(kept(summary.methods, shown)))


def merges(run: Run, feature: str) -> None:
    rows = part(run, "merges", feature).drop_nulls("gain")
    if rows.is_empty():
        st.info("Merging needs three or more categories in use.", icon=":material/info:")
        return
    finding(summary.confusion_finding(run, feature) or "No pair of categories would raise pi if merged.")
    for column, size in zip(st.columns(2, gap="large"), rows["size"].unique().sort(), strict=False):
        with column:
            show_figure(kept(charts.merges, run, feature, size))
    proposals = part(run, "proposals", feature)
    if proposals.height:
        st.markdown("**What the search proposes**")
        show_numbers(proposals.select(pl.exclude("merged"), "merged"), f"Proposed merges of {feature}")
        st.caption(
            "The best pairs and triples, then the steps of a search that keeps merging the best pair. Low and high "
            "bound the gain (95%). These merges were picked on the same cells, so a small gain may not recur."
        )


def disputes(run: Run, feature: str) -> None:
    rows, compared = kept(summary.disputed_cells, run, feature), part(run, "disputes", feature)
    if rows.is_empty():
        st.info("No two raters disagree on a cell.", icon=":material/info:")
        return
    undecided = rows.filter(2 * pl.col("votes") <= pl.col("raters")).height
    split = f" On {undecided:,}, no category has more than half of the votes." if undecided else ""
    finding(f"Raters differ on {rows.height:,} of {compared.height:,} cells.{split}")
    show_figure(kept(charts.disputed, run, feature))
    show_table(rows, f"Disputed cells of {feature}")
    st.caption("Lowest agreement first; cells with under half the usual number of raters come last.")


def planning(run: Run, feature: str) -> None:
    rows = part(run, "planning", feature)
    if rows.is_empty():
        st.info("Planning needs ten cells with two ratings each, and some disagreement.", icon=":material/info:")
        return
    with st.container(horizontal=True):
        sizes = rows["raters"].unique().sort().to_list()
        raters = st.selectbox("Ratings per cell", sizes, min(3, len(sizes) - 1), width=240)
        margin = st.number_input("Wanted margin on pi (±)", 0.005, 0.3, 0.05, 0.01, format="%.3f", width=240)
    needed = rows.filter(raters=raters).select((pl.col("cells") * (pl.col("half_width") / margin) ** 2).mean().ceil())
    finding(f"With {raters} ratings of each, about {needed.item():,.0f} cells would give pi to within ±{margin:g}.")
    show_figure(kept(charts.planning, run, feature))
