"""The parts of the Physiology page."""

from typing import Any

import polars as pl
import streamlit as st

from analytics.physiology.catalogue import PHYSIOLOGY
from analytics.physiology.sweep import Corrections
from data.plurals import counted
from pages.components import session
from pages.components.display import show_figure, show_table
from pages.components.text import plain
from petilla.charts import physiology as charts
from petilla.contents import recordings

_HEADLINES = {
    "rheobase": "rheobase {:.4g} pA",
    "resting_potential": "resting potential {:.1f} mV",
    "input_resistance": "input resistance {:,.0f} MΩ",
    "ap1_half_width": "spike half-width {:.2f} ms",
}


def about_cell(cell: str) -> str:
    values = dict(session.cached(recordings.measured, cell).select("measure", "value").drop_nulls().iter_rows())
    facts = [wording.format(values[measure]) for measure, wording in _HEADLINES.items() if measure in values]
    return f"{cell}: {', '.join(facts) or 'little could be measured'}."


def about_all(stored: dict[str, dict[str, Any]]) -> str:
    flagged = sum(bool(row["flags"]) for row in stored.values())
    return f"The study has {counted(len(stored), 'recorded cell')}, {flagged or 'none'} of them flagged."


def show_cell(stored: dict[str, Any]) -> None:
    cell = stored["cell"]
    if stored["flags"]:
        st.warning(plain(stored["flags"]), icon=":material/flag:")
    sweeps = session.cached(recordings.steps, cell)
    currents = dict(sweeps.select("sweep", "current_pa").iter_rows())
    by_current = sweeps.sort("current_pa", maintain_order=True)
    firing = by_current.filter(pl.col("spikes") > 0, pl.col("current_pa") >= 0)
    telling = {by_current["sweep"][0], *firing["sweep"][:1], stored["shape_sweep"]} - {None}
    chosen = st.multiselect(
        "Sweeps to draw",
        list(currents),
        sorted(telling),
        format_func=lambda number: f"{number}: {currents[number]:g} pA",
        placeholder="All sweeps",
        key=f"sweeps {cell} {list(currents.values())}",
    )
    show_figure(session.cached(charts.sweeps_figure, cell, tuple(chosen or currents)))
    figures = [session.cached(charts.fi_figure, cell), *(session.cached(charts.spike_figure, cell, n) for n in (1, 2))]
    for column, figure in zip(st.columns(3), figures, strict=True):
        if figure:
            with column:
                show_figure(figure)
    if session.can_edit():
        _correct(stored, sweeps)
    measured = session.cached(recordings.measured, cell)
    show_table(
        measured if measured["value"].has_nulls() else measured.drop("undefined_because"),
        "physiology",
        height="content",
    )
    said = [
        f"From {stored['file']}",
        stored["repairs"],
        stored["corrections"] and f"corrected: {stored['corrections']}",
    ]
    st.caption(plain("; ".join(filter(None, said)) + "."))


def _correct(stored: dict[str, Any], sweeps: pl.DataFrame) -> None:
    cell, first = stored["cell"], sweeps.row(0, named=True)
    was = (first["start_ms"], first["end_ms"], ", ".join(f"{current:g}" for current in sweeps["current_pa"]))
    with st.expander("Correct the step or give a junction potential"), st.form(f"correct {cell}", border=False):
        left, middle, right = st.columns(3)
        start = left.number_input("Step starts (ms)", 0.0, value=was[0], step=1.0)
        end = middle.number_input("Step ends (ms)", 0.0, value=was[1], step=1.0)
        junction = right.number_input(
            "Junction potential (mV)", -100.0, 100.0, stored["junction_mv"], 1.0, help="14 turns −60 mV into −74 mV."
        )
        currents = st.text_input("Currents (pA)", was[2], help="One for each sweep, or FIRST:INCREMENT.")
        if st.form_submit_button("Measure again", type="primary"):
            given: dict[str, Any] = {"start_ms": start, "end_ms": end, "currents": currents}
            changed = {name: new for (name, new), old in zip(given.items(), was, strict=True) if new != old}
            recordings.correct_recording(session.study(), cell, Corrections(**changed, junction_mv=junction))
            st.rerun()


def show_all() -> None:
    headings = {
        name: st.column_config.NumberColumn(f"{name} ({unit})" if unit else name, help=definition, format="%.4g")
        for name, unit, definition in PHYSIOLOGY
    }
    pinned = {"cell": st.column_config.TextColumn(pinned=True)}
    show_table(session.cached(recordings.overview), "physiology of all cells", column_config=headings | pinned)
