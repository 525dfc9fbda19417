import streamlit as st

from pages.components import morphometrics as tabs
from pages.components import session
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

compare, separate, profiles, definitions = st.tabs(
    ["Compare", "Separate", "Profiles", "Definitions"], key="tab", on_change="rerun", bind="query-params"
)
if compare.open:
    with compare:
        tabs.compare(group, target)
if separate.open:
    with separate:
        tabs.separate(group, target)
if profiles.open:
    with profiles:
        tabs.profiles(target)
if definitions.open:
    with definitions:
        tabs.definitions(group)
