"""Which cells look alike."""

import streamlit as st

from analytics.topology.catalogue import ARBORS, FUNCTIONS
from pages.components import session, similarity
from pages.components.display import show_tabs
from pages.components.text import nothing_yet
from petilla.analyses.neighbours import likely_targets
from petilla.contents.measurements import sources
from petilla.contents.metrics import Metric

st.title("Similarity")
if "shape" not in session.cached(sources):
    nothing_yet(
        "Cells are compared by their reconstructions, and this study has none.",
        "petilla import morphologies STUDY FOLDER",
    )

opening = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    targets = session.cached(likely_targets)
    target = st.selectbox("Label", targets, key="target", bind="query-params") if targets else None
    choices = Metric(
        arbor=st.selectbox("Arbor", list(ARBORS), key="arbor", bind="query-params"),
        function=st.selectbox("Persistence of distance", list(FUNCTIONS), key="function", bind="query-params"),
        registered=st.toggle(
            "Cells share one frame",
            help="If all cells were traced in one volume or registered to one, shape also uses their height in it.",
            key="registered",
            bind="query-params",
        ),
    )

with opening:
    similarity.show_finding(target, choices)
TABS = {
    "Metrics": similarity.show_metrics,
    "Cells like this one": similarity.show_alike,
    "Persistence": similarity.show_persistence,
}
show_tabs({name: show for name, show in TABS.items() if target or name != "Metrics"}, target, choices)
