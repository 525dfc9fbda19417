"""One cell on the Cells page: its drawing beside its votes, then its diagrams, measures and orientation."""

from functools import partial
from html import escape
from typing import TYPE_CHECKING

import polars as pl
import streamlit as st

from analytics.checks.transform import MOST_SHRINKAGE, UPWARD, Transform
from pages.components import session
from pages.components.display import download, open_tab, show_figure, show_table
from pages.components.text import plain
from pages.components.viewer import show_image, show_tree
from petilla.contents import measuring
from petilla.contents.trees import load_tree
from petilla.exploring import gallery
from queries.study import Study

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

_ALIKE = "Cells like this one"
_DIAGRAMS = {"Sholl curve": "sholl_figure", "Dendrogram": "dendrogram_figure", "Fan-in": "fan_in_figure"}


def show(cell: str, order: list[str]) -> None:
    """`order` is the cells that Previous and Next step through."""
    known = session.cached(gallery.dossier, cell)
    _heading(cell, order)
    drawing, facts = st.columns([3, 2], gap="medium")
    with drawing:
        if traced := known.reconstruction:
            lines = [(line.name, line.xyz) for line in traced.contours()]
            show_tree(traced.tree(), key="tree", contours=lines)
            st.caption(plain(known.origin))
        if known.image:
            show_image(known.image, key="scan")
        if not traced and not known.image:
            st.info("This cell has no reconstruction and no scanned drawing.", icon=":material/hide_image:")
    with facts:
        for detail in known.flags:
            st.markdown(f":orange[:material/flag:] {plain(detail[0].upper() + detail[1:])}.")
        _votes(known.votes)
        if not known.votes["votes"].sum():
            for name, value in known.attributes.head(10).iter_rows():
                st.text(f"{name}: {value}")
        _links(cell, is_traced=bool(traced))

    names = [*(_DIAGRAMS if traced else ()), "Attributes", "Measures", *(["Orientation"] if traced else ())]
    # Under the usual key `tab`, leaving this page would clear the tab that a link asks of the next.
    name, tab = open_tab(names, key="view")
    with tab:
        if name in _DIAGRAMS:
            show_figure(session.cached(_diagram, cell, name))
        elif name == "Attributes":
            _table(known.attributes, name)
        elif name == "Measures":
            _table(session.study().read("gallery.measures", cell=cell), name)
        elif traced:
            _orientation(cell, traced.transform)


def _heading(cell: str, order: list[str]) -> None:
    place = order.index(cell) if cell in order else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(f"Cell {cell}"), anchor=False, width="stretch")
        buttons = st.container(horizontal=True, width="content")
    with buttons:
        for label, step, icon in (("Previous", -1, "chevron_left"), ("Next", 1, "chevron_right")):
            other = order[place + step] if place is not None and 0 <= place + step < len(order) else None
            st.button(label, icon=f":material/{icon}:", disabled=not other, on_click=_open, args=[other])
        st.button("Gallery", icon=":material/grid_view:", on_click=_open, args=[None])


def _links(cell: str, is_traced: bool) -> None:
    link = partial(st.page_link, icon=":material/arrow_forward:")
    if is_traced:
        link("pages/similarity.py", label=_ALIKE, query_params={"tab": _ALIKE, "cell": cell})
    if cell in session.cached(_recorded):
        link("pages/physiology.py", label="Its recording", query_params={"cell": cell})


def _recorded(study: Study) -> set[str]:
    return set(study.read("recordings.all")["cell"])


def _open(cell: str | None) -> None:
    if cell:
        st.query_params["cell"] = cell
    else:
        st.query_params.pop("cell", None)


def _votes(votes: pl.DataFrame) -> None:
    if not votes["votes"].sum():
        st.caption("Nobody has rated this cell.")
        return
    from petilla.charts.figure import colours

    blocks = []
    for (feature, question), rows in votes.group_by("feature", "question", maintain_order=True):
        coloured = zip(rows["category"], rows["votes"], colours(rows["category"].to_list()), strict=True)
        given = sorted((answer for answer in coloured if answer[1]), key=lambda answer: -answer[1])
        bar = "".join(f'<div style="flex:{count};background:{colour}"></div>' for _, count, colour in given)
        legend = " &ensp;".join(
            f'<span style="white-space:nowrap"><span style="color:{colour}">■</span> {escape(name)} {count}</span>'
            for name, count, colour in given
        )
        asked = escape(question) if question != feature else ""
        blocks.append(
            f'<div style="margin-bottom:.8em;font-size:.875em"><b>{escape(feature)}</b> {asked}'
            f'<div style="display:flex;gap:1px;height:{10 * bool(bar)}px;margin:3px 0">{bar}</div>'
            f"{legend or '<i>No votes</i>'}</div>"
        )
    st.html("".join(blocks))
    download(votes.drop("question"), "votes", "votes")


def _diagram(study: Study, cell: str, name: str) -> "Figure":
    from petilla.charts import cell_diagrams

    figure: Figure = getattr(cell_diagrams, _DIAGRAMS[name])(load_tree(study, cell))
    return figure


def _table(frame: pl.DataFrame, name: str) -> None:
    if frame.is_empty():
        st.caption(f"This cell has no {name.lower()}.")
    else:
        show_table(frame, name.lower())


def _orientation(cell: str, now: Transform) -> None:
    with st.form(f"orientation {cell} {now}", border=False):
        with st.container(horizontal=True):
            changes = {
                "turn": st.number_input("Turn (degrees anticlockwise)", value=now.turn, step=90.0, format="%g"),
                "up": st.selectbox("The file's upward axis", list(UPWARD), list(UPWARD).index(now.up)),
                "scale": st.number_input("Scale (µm per unit)", value=now.scale, step=0.1, format="%g"),
                "shrinkage": st.number_input("Share of thickness lost", 0.0, MOST_SHRINKAGE, now.shrinkage, 0.05),
            }
        is_sent = st.form_submit_button("Apply and measure again", disabled=not session.can_edit())
    if is_sent and session.can_edit():
        with st.spinner("Measuring"):
            measuring.transform_cells(session.study(), [cell], jobs=1, **changes)
        st.rerun()
