"""Choosing a stored classification or prediction, or setting up a new one."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analytics.classification import ENSEMBLE
from analytics.classification.paper import SELECTIONS
from pages.components import session
from pages.components.text import nothing_yet
from pages.components.work import stored_run
from petilla import runs
from petilla.analyses import classification, prediction
from petilla.contents.labels import load_labels, targets
from petilla.contents.measurements import choices
from petilla.runs import Parameters, Run
from petilla.studies import open_study
from queries.study import Study

_NEW = "New…"
_WAYS_UP = {"Find out": None, "As the training cells do": False, "Either way": True}


def choose_run(
    controls: DeltaGenerator, analysis: str, title: Callable[[Run], str], form: Callable[[], Parameters]
) -> Run | None:
    """The stored run that the user picks, or the one that the form describes once it has been computed."""
    stored: dict[str, Run] = {}
    for run in runs.stored(session.study(), analysis):
        # A stale run that has been computed again is of no more interest.
        if not (run.is_stale and any(newer.parameters == run.parameters for newer in stored.values())):
            stored[f"{run.run}. {title(run)}"] = run
    options = [*stored, _NEW] if session.can_edit() else list(stored)
    if not options:
        nothing_yet("Nothing has been computed here yet.")
    if not stored:
        st.session_state[analysis] = _NEW
    picked = controls.selectbox("Result", options, key=analysis, bind="query-params")
    if picked == _NEW:
        with st.container(border=True):
            chosen = form()
        return stored_run(analysis, chosen, "Compute")
    run = stored[picked]
    return stored_run(analysis, run.parameters) if run.is_stale else run


def to_test() -> Parameters:
    study = session.study()
    chosen = _what_to_learn(study, "test")
    left, middle, right = st.columns(3)
    models = left.multiselect(
        "Models", classification.ALL_MODELS, [ENSEMBLE], help="All but the first are the paper's."
    )
    is_paper = bool(set(models) - {ENSEMBLE})
    selections = middle.multiselect("Selections of measures", SELECTIONS, ["none"], disabled=not is_paper)
    with right.container(horizontal=True):
        names = {None: "Automatic", "loo": "Leave one out"}
        folds = st.selectbox(
            "Folds",
            [*names, 5, 10],
            format_func=lambda option: names.get(option, str(option)),
            help=f"Automatic leaves one out up to {classification.MOST_LEFT_OUT_SINGLY} cells, else makes 10 folds.",
        )
        repeats = st.number_input("Repeats", 1, 100, disabled=folds == "loo")
    left, right = st.columns([1, 2], vertical_alignment="bottom")
    others = [name for name in _attributes(study) if name != chosen["target"]]
    group_by = left.selectbox("Keep in one fold", others, index=None, placeholder="An attribute, such as the animal")
    one_vs_rest = right.toggle("Each class against the rest")
    return classification.parameters(
        study,
        [chosen.pop("target")],
        **chosen,
        one_vs_rest=one_vs_rest,
        models=models,
        selections=selections if is_paper else [],
        folds=folds,
        repeats=1 if folds == "loo" else repeats,
        group_by=group_by,
    )


def to_type() -> Parameters:
    study = session.study()
    others = {name: path for name, path in prediction.neighbouring_studies(study).items() if session.can_open(path)}
    if not others:
        nothing_yet(
            "Typing needs a second study, with labels, in the same folder. The command takes one from anywhere:",
            "petilla predict STUDY --trained-on OTHER --target NAME",
        )
    name = st.selectbox("Learn from the study", others, None if len(others) > 1 else 0, placeholder="One with labels")
    if name is None:
        st.stop()
    path = others[name]
    chosen = _what_to_learn(open_study(path), "type")
    either_way_up = _WAYS_UP[st.radio("Which way up do the cells to type lie?", _WAYS_UP, horizontal=True)]
    return prediction.parameters(study, path, **chosen, either_way_up=either_way_up)


def _what_to_learn(study: Study, key: str) -> dict[str, Any]:
    offered = targets(study)
    if not offered or not choices(study):
        nothing_yet(
            f"Learning needs measured cells with labels, and {study.name} has none. Import ratings or a cell table.",
            "petilla import cells STUDY FILE",
        )
    left, middle, right = st.columns(3)
    target = left.selectbox("Target", offered, key=f"{key} target")
    classes = load_labels(study, target).classes
    kept = middle.multiselect("Classes", classes, placeholder="All")
    merged = right.multiselect("Merge into one class", kept or classes, placeholder="None")
    left, right = st.columns(2)
    using = left.multiselect("Measures", choices(study), placeholder="All that the cells have")
    others = [name for name in _attributes(study) if name != target]
    attributes = right.multiselect("Attributes to learn from as well", others, placeholder="None")
    merges = [merged] if len(merged) > 1 else []
    return {"target": target, "classes": kept, "merges": merges, "using": using, "attributes": attributes}


def _attributes(study: Study) -> list[str]:
    return study.read("cells.attribute_names")["name"].to_list()
