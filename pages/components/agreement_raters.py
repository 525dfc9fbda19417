"""The Agreement page's tabs on raters: alone, in pairs, and weighed into a consensus."""

import polars as pl
import streamlit as st

from pages.components import session
from pages.components.agreement_tabs import show_numbers
from pages.components.display import show_figure, show_table
from pages.components.session import kept
from pages.components.text import finding, plain
from pages.components.work import stored_run
from petilla.charts import raters as charts
from petilla.charts.agreement import categories_of
from petilla.charts.consensus import against_majority, rater_confusion
from petilla.charts.figure import Figure
from petilla.names import listed
from petilla.runs import Run
from petilla.summaries.agreement import extremes, part
from petilla.summaries.consensus import ties
from queries.study import Study


def _left_out(run: Run, feature: str, profiles: pl.DataFrame) -> None:
    if profiles["pi_without"].is_null().all():
        st.info("No rater can be left out: too few cells or categories would remain.", icon=":material/info:")
        return
    outliers = profiles.filter("is_outlier")["rater"]
    who = f"raters {listed(outliers)} stand" if len(outliers) > 1 else f"rater {listed(outliers)} stands"
    finding(f"On {feature}, {who if len(outliers) else 'no rater stands'} apart.")
    left, right = st.columns(2, gap="large")
    with left:
        show_figure(kept(charts.left_out, run, feature))
    with right:
        st.markdown("**The sets that move pi most**")
        show_table(kept(extremes, run, feature), f"Extreme sets of raters on {feature}")


def raters(run: Run, feature: str) -> None:
    rows = part(run, "raters", feature).sort("pi_change", descending=True, nulls_last=True, maintain_order=True)
    if rows.is_empty():
        st.info("Nobody has answered this question.", icon=":material/info:")
        return
    _left_out(run, feature, rows)
    show_figure(kept(charts.habits, run, feature))
    st.markdown("**Each rater against the others**")
    show_numbers(rows, f"Raters on {feature}")
    rater = st.selectbox("Rater", rows["rater"].to_list(), key="rater", bind="query-params", width=240)
    show_figure(kept(charts.profile, run, feature, rater))
    repeats = part(run, "repeats", feature)
    if repeats.height:
        st.markdown("**Each rater against themselves, on repeated readings**")
        show_numbers(repeats, f"Self-agreement on {feature}")


def _pair_figures(study: Study, run: Run, feature: str, category: str | None, index: str) -> list[Figure]:
    rows = study.read("agreement.pairs", run=run.run, feature=feature, category=category)
    return [charts.pair_map(rows, index), charts.pair_spread(rows, index)] if rows.height else []


def pairs(run: Run, feature: str) -> None:
    categories, category = categories_of(run, feature), None
    with st.container(horizontal=True):
        index = st.selectbox(
            "Index", charts.INDICES, format_func=charts.INDICES.__getitem__, key="index", bind="query-params", width=240
        )
        if len(categories) > 2:
            category = st.selectbox(
                "One category against the rest",
                categories,
                None,
                placeholder="All categories at once",
                key="category",
                bind="query-params",
                width=240,
            )
    figures = session.cached(_pair_figures, run, feature, category, index)
    if not figures:
        st.info("No two raters share a cell.", icon=":material/info:")
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_figure(figures[0])
    with right:
        show_figure(figures[1])
        if len(categories) > 2:
            show_figure(kept(charts.pair_boxes, run, feature, index))


def consensus(_: Run, feature: str) -> None:
    run = stored_run("consensus", {})
    if run is None:
        return
    labels = part(run, "labels", feature)
    if labels.is_empty():
        reason = "".join(part(run, "fits", feature)["note"])
        st.info(plain(f"{feature} has no consensus. {reason}"), icon=":material/info:")
        return
    departures = labels.filter("is_departure")
    finding(
        f"Weighing each rater by their record (Dawid and Skene), the consensus departs from the majority on "
        f"{departures.height:,} of {labels.height:,} cells. {ties(departures)}".strip()
    )
    show_figure(kept(against_majority, run, feature))
    choices = {"Departures": departures, "All cells": labels, "All probabilities": None}
    choice = st.segmented_control("Show", choices, default="Departures", required=True, label_visibility="collapsed")
    rows = choices[choice]
    shown = part(run, "probabilities", feature) if rows is None else rows.drop("is_departure")
    show_table(shown.with_columns(pl.col("probability").round(6)), f"Consensus on {feature}", key=f"consensus {choice}")
    st.caption("The model takes raters to err independently. Where they share habits, its probabilities are too sure.")
    names = part(run, "confusion", feature)["rater"].unique(maintain_order=True).to_list()
    rater = st.selectbox("Rater", names, key="rater", bind="query-params", width=240)
    show_figure(kept(rater_confusion, run, feature, rater))
