"""The organiser's desk: the scheme, the cells, the raters' progress and the rounds."""

import streamlit as st

from data.plurals import counted
from pages.components import panel_progress, panel_setup, session
from pages.components.display import show_tabs
from pages.components.scheme_editor import edit_scheme, warn_if_unsaved
from pages.components.text import finding
from petilla.panels import rounds

study = session.study()
started = rounds.panel_rounds(study)

st.title("Panel")
with st.container(horizontal=True, vertical_alignment="center"):
    if started:
        latest = started[-1]
        cells = counted(len(rounds.round_cells(study, latest.round)), "cell")
        finding(f"{panel_setup.title(started, latest.round)}, on {cells}, is {'open' if latest.is_open else 'closed'}.")
        label, icon = ("Close the panel", "lock") if latest.is_open else ("Open it again", "lock_open")
        if st.button(label, icon=f":material/{icon}:"):
            rounds.set_open(study, not latest.is_open)
            st.rerun()
        st.page_link("pages/people.py", label="Invite raters", icon=":material/link:")
    else:
        finding(
            "To run a blind panel, write its scheme, choose its cells and open it. Then invite raters under People."
        )

if st.session_state.pop("is_saved", False):
    st.toast("Saved.")


def _cells() -> None:
    warn_if_unsaved()
    panel_setup.choose_cells(started)


show_tabs(
    {
        "Progress": lambda: panel_progress.show_progress(started),
        "Scheme": edit_scheme,
        "Cells": _cells,
        "What counts": lambda: panel_progress.choose_what_counts(started),
        "Another round": lambda: panel_setup.another_round(started),
    }
)
