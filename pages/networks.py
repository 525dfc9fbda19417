"""How each rater's answers hang together."""

import streamlit as st

from pages.components import networks, session
from pages.components.display import show_tabs
from pages.components.text import finding, nothing_yet
from pages.components.work import stored_run
from petilla.analyses.networks import SEARCHES, check_scheme, parameters
from petilla.contents.ratings import load_features
from petilla.summaries import networks as summary

TABS = {
    "Graphs": networks.show_graphs,
    "What if": networks.show_what_if,
    "One rater": networks.show_rater,
    "Greedy or exact": networks.show_gaps,
    "Schools of thought": networks.show_schools,
}

st.title("Networks")
features = session.cached(load_features)
if not features:
    nothing_yet("Networks are learned from ratings, and this study has none.", "petilla import ratings STUDY FILE")
if len(features) == 1:
    nothing_yet("A network shows how answers to several questions hang together, and this study asks only one.")

opening = st.container()
search = st.radio(
    "Search",
    SEARCHES,
    captions=["Thick thinning, as in the paper", "The graph with the best K2 score"],
    horizontal=True,
    key="search",
    bind="query-params",
)
check_scheme(len(features), search)
if run := stored_run("networks", networks.chosen_parameters(parameters(search))):
    with opening:
        finding(session.kept(summary.finding, run))
    show_tabs(TABS, run)
