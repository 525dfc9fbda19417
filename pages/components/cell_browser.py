"""The searchable gallery of the Cells page."""

import math
from typing import Any

import polars as pl
import streamlit as st

from analytics.checks.flags import FLAGS
from data.plurals import counted
from pages.components import session
from pages.components.display import download
from pages.components.gallery import Card, show_gallery
from pages.components.text import finding
from pages.components.work import job_button
from petilla.contents import labels, measuring
from petilla.exploring import gallery

_PER_PAGE = 30
# The search outlasts a visit to one of its cells.
_KEPT: dict[str, Any] = {"bind": "query-params", "persist_state": "page"}


def chosen(cells: pl.DataFrame) -> pl.DataFrame:
    """The cells that the search finds."""
    return gallery.search(cells, st.session_state.get("search", ""), st.session_state.get("only", "All cells"))


def show(cells: pl.DataFrame) -> None:
    finding(gallery.census(cells))
    if due := session.cached(measuring.outdated):
        st.warning(f"The measurements of {counted(len(due), 'cell')} are out of date.", icon=":material/history:")
        job_button("Measure again", ["check", str(session.study().path)])

    targets = session.cached(labels.targets)
    with st.container(horizontal=True):
        st.text_input("Search", key="search", placeholder="An id, label or attribute", on_change=_rewind, **_KEPT)
        st.selectbox("Show", gallery.filters(cells), key="only", width=250, on_change=_rewind, **_KEPT)
        target = st.selectbox("Label", targets, key="label", width=200, **_KEPT) if targets else None
    found = chosen(cells)
    if found.is_empty():
        st.info("No cell matches.", icon=":material/search_off:")
        return

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(counted(found.height, "cell"), width="stretch")
        pages = math.ceil(found.height / _PER_PAGE)
        page = st.pagination(pages, key="page", width=100 + 40 * min(pages, 7), **_KEPT) if pages > 1 else 1
        download(found.select("cell", "is_reconstructed", "is_scanned", "flags"), "cells", "cells")
    shown = found.slice((page - 1) * _PER_PAGE, _PER_PAGE)
    pictures = session.cached(gallery.pictures, tuple(shown["cell"]))
    captions = session.cached(gallery.captions, target) if target else {}
    cards = [
        Card(cell, pictures.get(cell), captions.get(cell, ""), ", ".join(FLAGS[flag] for flag in flags))
        for cell, flags in shown.select("cell", "flags").iter_rows()
    ]
    if clicked := show_gallery(cards, key="gallery"):
        st.query_params["cell"] = clicked
        st.rerun()


def _rewind() -> None:
    st.session_state["page"] = 1
