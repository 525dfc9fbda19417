"""Which terms the panel uses alike, which it confuses, and which raters stand apart."""

import streamlit as st

from pages.components import agreement_raters, agreement_tabs, agreement_what_if, session
from pages.components.display import show_tabs
from pages.components.text import finding, nothing_yet, plain
from pages.components.work import stored_run
from petilla.analyses.agreement import parameters
from petilla.contents.polls import has_panel
from petilla.summaries import agreement as summary

TABS = {
    "Summary": agreement_tabs.overview,
    "Coefficients": agreement_tabs.coefficients,
    "Merges": agreement_tabs.merges,
    "Raters": agreement_raters.raters,
    "Pairs": agreement_raters.pairs,
    "Disputed cells": agreement_tabs.disputes,
    "What if": agreement_what_if.what_if,
    "Consensus": agreement_raters.consensus,
    "Planning": agreement_tabs.planning,
}

st.title("Agreement")
if not session.cached(has_panel):
    nothing_yet(
        "Agreement needs ratings by at least two included raters. Import them:",
        f"petilla import ratings {session.study().path.name} ratings.csv",
    )
run = stored_run("agreement", parameters())
if run is None:
    st.stop()

finding(session.kept(summary.finding, run))
features = run.table("agreement_features")["feature"].to_list()
with st.container(horizontal=True, vertical_alignment="bottom"):
    first = features.index(summary.features_by_interest(run)[0])
    feature = st.selectbox("Feature", features, first, key="feature", bind="query-params", width=240)
    st.caption(plain(session.kept(summary.scope, run, feature)))
for note in session.kept(summary.shortcuts, run):
    st.caption(plain(note))
show_tabs(TABS, run, feature)
