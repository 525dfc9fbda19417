"""Current-clamp recordings, and what was measured from them."""

import streamlit as st

from pages.components import physiology, session
from pages.components.display import open_tab
from pages.components.text import finding, nothing_yet
from petilla.contents.recordings import recordings

st.title("Physiology")
stored = session.cached(recordings)
if not stored:
    nothing_yet(
        "This study has no recordings. Import current-clamp steps from ABF, NWB or table files:",
        "petilla import recordings STUDY FOLDER",
    )

opening = st.container()
name, tab = open_tab(["One cell", "All cells"])
with tab:
    if name == "One cell":
        cell = st.selectbox("Cell", list(stored), key="cell", bind="query-params", width=420)
        with opening:
            finding(physiology.about_cell(cell))
        physiology.show_cell(stored[cell])
    else:
        with opening:
            finding(physiology.about_all(stored))
        physiology.show_all()
