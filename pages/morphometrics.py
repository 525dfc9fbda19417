"""Any measure compared across types, and those that best separate two."""

import streamlit as st

from pages.components import morphometrics as tabs
from pages.components import session
from pages.components.display import show_tabs
from pages.components.text import nothing_yet
from petilla.exploring import morphometrics

st.title("Morphometrics")
groups = session.cached(morphometrics.groups)
if not groups:
    nothing_yet(
        "No cell has been measured yet. Importing reconstructions measures them:",
        "petilla import morphologies STUDY FOLDER",
    )

with st.container(horizontal=True):
    target = st.selectbox(
        "Types",
        session.cached(morphometrics.typings),
        key="target",
        bind="query-params",
        placeholder="None yet: import ratings or a cell table",
    )
    group = st.selectbox("Measures", groups, key="using", bind="query-params")

show_tabs(
    {
        "Compare": lambda: tabs.compare(group, target),
        "Separate": lambda: tabs.separate(group, target),
        "Profiles": lambda: tabs.profiles(target),
        "Definitions": lambda: tabs.definitions(group),
    }
)
