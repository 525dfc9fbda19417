"""Charts and tables on a page: their data can be downloaded, and a click on a cell opens it."""

from typing import TYPE_CHECKING, Any

import polars as pl
import streamlit as st

from pages.components.text import plain
from petilla.spreadsheets import to_csv

if TYPE_CHECKING:
    from petilla.charts.figure import Figure


def open_cell(cell: str) -> None:
    st.switch_page("pages/cells.py", query_params={"cell": cell})


def download(frame: pl.DataFrame, name: str, key: str) -> None:
    st.download_button(
        "Data",
        lambda: to_csv(frame),
        f"{name}.csv",
        "text/csv",
        key=f"download {key}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def show_figure(figure: "Figure", *, key: str | None = None) -> None:
    """A chart with its caption and its data. If it `opens_cells`, a click on a mark opens its cell."""
    key = key or figure.title
    st.markdown(f"**{plain(figure.title)}**")
    if figure.opens_cells:
        event = st.altair_chart(figure.chart, key=f"chart {key}", on_select="rerun", selection_mode="cell")
        for mark in event["selection"].get("cell") or []:
            open_cell(mark["cell"])
    else:
        st.altair_chart(figure.chart)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(figure.caption), width="stretch")
        download(figure.data, figure.title, key)


def show_table(frame: pl.DataFrame, name: str, *, key: str | None = None, **options: Any) -> None:
    """A table with its download. If it has a column `cell`, a click on a row opens that cell."""
    key = key or name
    decimals = {
        column: st.column_config.NumberColumn(format="%.4g") for column, kind in frame.schema.items() if kind.is_float()
    }
    options = {
        "hide_index": True,
        "placeholder": "",
        **options,
        "column_config": decimals | options.get("column_config", {}),
    }
    if "cell" in frame.columns:
        event = st.dataframe(frame, key=f"table {key}", on_select="rerun", selection_mode="single-cell", **options)
        for row, _ in event["selection"]["cells"]:
            open_cell(frame["cell"][row])
    else:
        st.dataframe(frame, **options)
    download(frame, name, key)
