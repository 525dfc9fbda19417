"""Choosing a round's cells, and what raters see beside them."""

import polars as pl
import streamlit as st

from data.plurals import counted
from pages.components import session
from pages.components.display import show_table
from pages.components.text import finding, nothing_yet
from petilla.panels import rounds
from petilla.panels.rounds import Round
from petilla.studies import settings

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def title(started: list[Round], number: int) -> str:
    """What the organiser calls a round. Hidden repeats take a number too, so the second round may be number 3."""
    for place, round_ in enumerate(started, 0 if started and started[0].round == 1 else 1):
        name = f"{_ORDINALS[place]} round" if place < len(_ORDINALS) else f"round numbered {round_.round}"
        if number in (round_.round, round_.repeat_round):
            return f"The {name}" if number == round_.round else f"Hidden repeats of the {name}"
    return "The first round" if number == 1 else "Imported readings"


def _pick_cells(drawable: list[str], before: list[str]) -> list[str]:
    study = session.study()
    ways = ["All with a drawing", "By attribute", "One by one"]
    way = st.radio("Cells", ways, 2 if before and before != drawable else 0, horizontal=True)
    if way == "One by one":
        return st.multiselect("Chosen cells", drawable, [cell for cell in before if cell in drawable])
    if way == "By attribute":
        left, right = st.columns([1, 2])
        name = left.selectbox("Attribute", study.read("cells.attribute_names")["name"].to_list())
        if name is None:
            return []
        values = study.read("cells.attribute", name=name).filter(pl.col("cell").is_in(drawable))
        kept = right.multiselect("Values", values["value"].unique().sort().to_list())
        return values.filter(pl.col("value").is_in(kept))["cell"].to_list()
    return drawable


def choose_cells(started: list[Round]) -> None:
    study = session.study()
    drawable = rounds.drawable_cells(study)
    if not drawable:
        nothing_yet("No cell has a drawing yet. Import reconstructions or scanned pictures first.")
    before = rounds.round_cells(study, started[-1].round) if started else {}
    cells = _pick_cells(drawable, list(before))
    left, right = st.columns([2, 1])
    offered = rounds.showable_attributes(study)
    shown = left.multiselect(
        "Attributes that raters see",
        offered,
        [name for name in study.read("panels.shown_attributes")["name"] if name in offered],
        placeholder="None",
        help="Such as species, area and layer. Leave out any that tells the cell's type.",
    )
    repeats = right.number_input(
        "Hidden repeats",
        0,
        value=sum(before.values()),
        help="This many cells, drawn at random, come a second time, to measure each rater's self-agreement.",
    )
    instructions = st.text_area("A word to the raters", settings(study).get("instructions", ""), max_chars=4000)
    finding(f"Each rater is shown {counted(len(cells), 'cell')} and {counted(repeats, 'repeat')}, in their own order.")
    if st.button("Save" if started else "Open the panel", type="primary", disabled=not cells):
        (rounds.change_cells if started else rounds.start_round)(study, cells, repeats)
        rounds.set_shown(study, shown, instructions)
        st.session_state["is_saved"] = True
        st.rerun()


def another_round(started: list[Round]) -> None:
    study = session.study()
    features = study.read("ratings.feature_names")["feature"].to_list()
    if not features or study.read("ratings.raters").is_empty():
        nothing_yet("Once raters have answered, the cells that they dispute can be put to them again here.")
    st.markdown(
        "Put the disputed cells to the raters again, still blind. The open round closes, and its answers stay as they "
        "are. The new ones enter the results only when you choose so, under **What counts**."
    )
    left, right = st.columns(2, gap="large")
    chosen = left.multiselect("Disputed in any of", features, features)
    percent = right.slider("The leading answer has less than", 30, 100, 67, format="%d%% of the votes")
    cells = rounds.disputed_cells(study, chosen, percent / 100)
    finding(f"Disputed, and with a drawing: {counted(len(cells), 'cell')}.")
    rated = study.read("panels.all_rounds").filter(pl.col("raters") > 0)["round"].to_list()
    is_waiting = bool(started) and started[-1].is_open and started[-1].round not in rated
    if is_waiting:
        st.info("The open round has no answers yet. Change its cells under Cells, or close it before opening another.")
    if st.button("Open a new round on them", type="primary", disabled=is_waiting or not cells) and not is_waiting:
        rounds.start_round(study, cells, is_revision=True)
        st.rerun()
    if cells:
        show_table(pl.DataFrame({"cell": cells}), "disputed cells", height=min(35 * len(cells) + 38, 280), width=320)
