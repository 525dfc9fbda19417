"""Following a panel, and choosing whose answers and which rounds count."""

import polars as pl
import streamlit as st

from data.plurals import counted
from pages.components import session
from pages.components.display import show_table
from pages.components.panel_setup import title
from pages.components.text import finding, nothing_yet
from petilla.panels import raters, rounds
from petilla.panels.progress import agreement_so_far, rater_progress
from petilla.panels.rounds import Round

_REFRESH_SECONDS = 15


def _progress(round_: Round) -> None:
    table = session.cached(rater_progress, round_)
    if table.is_empty():
        st.info("There are no raters yet. Invite them under People.", icon=":material/info:")
        return
    done = table.filter(pl.col("finished") == pl.col("cells")).height
    finding(f"Finished: {done} of {counted(table.height, 'rater')}.")
    columns = {
        "rater": "Rater",
        "pseudonym": "Pseudonym",
        "finished": st.column_config.ProgressColumn(
            "Finished", min_value=0, max_value=max(table["cells"][0], 1), format=f"%d of {table['cells'][0]}"
        ),
        "begun": st.column_config.NumberColumn("Begun", help="Cells with only some of their answers."),
        "last_answer_at": st.column_config.DatetimeColumn("Last answer (UTC)", format="YYYY-MM-DD HH:mm"),
        "is_included": "Included",
    }
    show_table(table, "progress", column_config=columns, column_order=list(columns))
    st.subheader("Agreement so far")
    headings = {
        "feature": "Feature",
        "cells": "Cells with two answers",
        "observed_agreement": st.column_config.NumberColumn("Observed agreement", format="%.3f"),
        "fleiss_pi": st.column_config.NumberColumn("Fleiss' pi", format="%.3f"),
        "note": "Note",
    }
    show_table(session.cached(agreement_so_far, round_.round), "agreement so far", column_config=headings)


def show_progress(started: list[Round]) -> None:
    if not started:
        nothing_yet("No panel has been opened yet. Begin with Scheme, then Cells.")
    round_ = started[-1]
    if len(started) > 1:
        named = {title(started, each.round): each for each in started}
        round_ = named[st.radio("Round", list(named), len(named) - 1, horizontal=True, label_visibility="collapsed")]
    st.fragment(_progress, run_every=_REFRESH_SECONDS if round_.is_open else None)(round_)


def choose_what_counts(started: list[Round]) -> None:
    study = session.study()
    everyone, every_round = study.read("panels.raters"), study.read("panels.all_rounds")
    if everyone.is_empty():
        nothing_yet("There are no raters yet.")
    was_left_out = everyone.filter(~pl.col("is_included"))["rater"].to_list()
    was_counted = every_round.filter("is_counted")["round"].to_list()
    with st.form("what counts", border=False):
        left_out = st.multiselect("Raters to leave out", everyone["rater"].to_list(), was_left_out, placeholder="None")
        st.caption("Their answers are kept, but enter no vote or analysis.")
        st.markdown("**Rounds that count**")
        numbers = [
            number
            for number, _, is_counted, cells, people in every_round.iter_rows()
            if st.checkbox(
                f"{title(started, number)} (number {number}): {counted(cells, 'cell')}, {counted(people, 'rater')}",
                is_counted,
                key=f"counts {study.name} {number} {is_counted}",
            )
        ]
        st.caption("Where a rater answered for a cell in several rounds that count, the latest of them is used.")
        if st.form_submit_button("Save", type="primary"):
            if numbers != was_counted:
                rounds.set_counted(study, numbers)
            if changed := set(left_out) ^ set(was_left_out):
                raters.set_included(study, {rater: rater not in left_out for rater in changed})
            st.session_state["is_saved"] = True
            st.rerun()
