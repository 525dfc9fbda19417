"""Tabs, charts and tables on a page: their data can be downloaded, and a click on a cell opens it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ParamSpec

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.components import session
from pages.components.text import plain
from petilla.publishing.spreadsheets import marked, to_csv
from petilla.studies import is_simulated

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

P = ParamSpec("P")


def open_cell(cell: str) -> None:
    st.switch_page("pages/cells.py", query_params={"cell": cell})


def _offer(label: str, make: Callable[[bool], str | bytes], file_name: str, key: str) -> None:
    """A download that is made only when it is asked for. `make` is told whether the study is simulated."""
    study = session.study()
    st.download_button(
        label,
        lambda: make(is_simulated(study)),
        re.sub(r'[\\/:*?"<>|]', " ", file_name),
        key=f"download {label} {key}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def download(frame: pl.DataFrame, name: str, key: str) -> None:
    _offer("Data", lambda simulated: to_csv(marked(frame, simulated)), f"{name}.csv", key)


def _image(figure: "Figure", suffix: str, simulated: bool) -> str | bytes:
    from petilla.charts.images import to_png, to_svg

    return to_svg(figure, simulated) if suffix == "svg" else to_png(figure, simulated)


def open_tab(names: Iterable[str], key: str = "tab") -> tuple[str, DeltaGenerator]:
    """Tabs that the URL remembers, and the one that is open, which alone need be filled."""
    labels = list(names)
    tabs = st.tabs(labels, key=key, on_change="rerun", bind="query-params")
    return next((name, tab) for name, tab in zip(labels, tabs, strict=True) if tab.open)


def show_tabs(views: Mapping[str, Callable[P, object]], *arguments: P.args, **options: P.kwargs) -> None:
    """A tab for each view. The open one is called with the arguments."""
    name, tab = open_tab(views)
    with tab:
        views[name](*arguments, **options)


def show_figure(
    figure: "Figure", *, key: str | None = None, notes: Sequence[str] = (), selection: str | None = None
) -> list[dict[str, Any]]:
    """A chart with its caption and its data, and the marks in its `selection`. A click may open a cell instead."""
    key, selection, marks = key or figure.title, "cell" if figure.opens_cells else selection, []
    st.markdown(f"**{plain(figure.title)}**")
    if selection:
        event = st.vega_lite_chart(
            spec=figure.specification, key=f"chart {key}", on_select="rerun", selection_mode=selection
        )
        marks = list(event["selection"].get(selection) or [])
    else:
        st.vega_lite_chart(spec=figure.specification)
    if figure.opens_cells and marks:
        open_cell(marks[0]["cell"])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(" ".join([*notes, figure.caption])), width="stretch")
        with st.container(horizontal=True, width="content", wrap=False, gap="xsmall"):
            download(figure.data, figure.title, key)
            for suffix in ("svg", "png"):
                _offer(suffix.upper(), partial(_image, figure, suffix), f"{figure.title}.{suffix}", key)
    return marks


def show_table(frame: pl.DataFrame, name: str, *, key: str | None = None, **options: Any) -> None:
    """A table with its download. If it has a column `cell`, a click on a row opens that cell."""
    key = key or name
    decimals = {
        column: st.column_config.NumberColumn(format="%.4g" if (frame[column].abs() < 1e4).all() else "%.7g")
        for column, kind in frame.schema.items()
        if kind.is_float()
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
