"""Groups of cells found without labels, from ratings or from measurements."""

import streamlit as st

from pages.components import cluster_choice, clusters
from pages.components.display import show_tabs
from pages.components.text import finding
from petilla.summaries import clusters as summary

st.title("Clusters")
opening = st.container()
if run := cluster_choice.choose_run():
    with opening:
        finding(summary.finding(run))
    show_tabs(clusters.views(run), run)
