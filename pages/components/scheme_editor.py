"""Writing a scheme: its questions, their categories, and when each is asked."""

import uuid
from dataclasses import dataclass
from typing import Any

import polars as pl
import streamlit as st

from data.errors import InputError
from data.schemes import BUILT_IN, Scheme, build_scheme, parse_scheme, read_scheme
from pages.components import session
from petilla.contents.ratings import load_scheme
from petilla.panels.schemes import change_scheme

Fields = dict[str, Any]

_GONE = "a removed question"
_CATEGORIES = {"name": pl.String, "definition": pl.String}


@dataclass
class _Work:
    """What outlives the widgets, which Streamlit forgets when their tab is left."""

    saved: Scheme | None
    as_saved: list[Fields] | None = None
    unsaved: Fields | None = None


def _work() -> _Work:
    """This visitor's work on the study's scheme. It starts again if the scheme was changed elsewhere."""
    slot, saved = f"scheme work {session.study().name}", load_scheme(session.study())
    if slot not in st.session_state or st.session_state[slot].saved != saved:
        st.session_state[slot] = _Work(saved)
    work: _Work = st.session_state[slot]
    return work


def warn_if_unsaved() -> None:
    if _work().unsaved:
        st.warning("Your changes to the scheme are not saved yet. Save them under Scheme.", icon=":material/edit:")


def _question(**fields: Any) -> Fields:
    """A question as its widgets start. They are keyed by `key`, which a change of name or place leaves alone."""
    blank = {"name": "", "question": "", "categories": [], "ordered": False, "asked_if": {}, "comment_column": None}
    return blank | fields | {"key": uuid.uuid4().hex, "opened_by": []}


def _draft(scheme: Scheme | None) -> Fields:
    blank = {"name": None, "not_asked": None, "features": [{"name": "type"}]}
    fields: Fields = scheme.model_dump() if scheme else blank
    questions = [_question(**feature) for feature in fields["features"]]
    keys = {question["name"]: question["key"] for question in questions}
    for question in questions:
        question["opened_by"] = [(keys[on], name) for on, names in question["asked_if"].items() for name in names]
    return fields | {"features": questions}


def _edit_question(start: Fields) -> Fields:
    key = start["key"]
    left, right = st.columns([1, 3])
    name = left.text_input("Short name", start["name"], key=f"name {key}").strip()
    wording = right.text_input("Question", start["question"], key=f"question {key}")
    categories = st.data_editor(
        pl.DataFrame(start["categories"], _CATEGORIES),
        key=f"categories {key}",
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={"name": "Category", "definition": st.column_config.TextColumn("Definition", width="large")},
    )
    rows = [row for row in categories.cast(pl.String).fill_null("").to_dicts() if "".join(row.values()).strip()]
    with st.container(horizontal=True):
        ordered = st.checkbox("The categories form a scale", start["ordered"], key=f"ordered {key}")
        takes_text = st.checkbox(
            "Takes free text",
            bool(start["comment_column"]),
            key=f"text {key}",
            help='With the category "other", which always does. If there is no such category, with any answer.',
        )
    takes_text |= any(row["name"].strip().casefold() == "other" for row in rows)
    column = (start["comment_column"] or f"{name} text") if takes_text else None
    return {"name": name, "question": wording, "categories": rows, "ordered": ordered, "comment_column": column}


def _edit_conditions(start: Fields, edited: dict[str, Fields]) -> dict[str, list[str]]:
    """A condition whose question or category has gone stays on show, so that saving is refused rather than loosened."""
    names = {other: question["name"] for other, question in edited.items()}
    answers = [
        (other, category["name"].strip())
        for other, question in edited.items()
        for category in question["categories"]
        if other != start["key"]
    ]
    options = {f"{names.get(on, _GONE)} is {name}": (on, name) for on, name in [*answers, *start["opened_by"]]}
    chosen = st.multiselect(
        "Asked only if",
        options,
        [label for label, answer in options.items() if answer in start["opened_by"]],
        key=f"asked if {start['key']} {hash(tuple(options))}",  # The browser keeps labels, which a renaming outdates.
        placeholder="Always asked",
        help="Of several answers to one question, any will do. Conditions on different questions must all hold.",
    )
    start["opened_by"] = [options[label] for label in chosen]
    asked_if: dict[str, list[str]] = {}
    for other, category in start["opened_by"]:
        asked_if.setdefault(names.get(other, _GONE), []).append(category)
    return asked_if


def _move_up(questions: list[Fields], place: int) -> None:
    questions.insert(place - 1, questions.pop(place))


def _start_from(slot: str, saved: Scheme | None) -> None:
    with st.popover("Start from another scheme", icon=":material/upload:"):
        if saved and st.button("The saved scheme"):
            st.session_state[slot] = _draft(saved)
        for name in BUILT_IN:
            if st.button(f"The {name} scheme"):
                st.session_state[slot] = _draft(read_scheme(name))
        file = st.file_uploader("A TOML file", ["toml"], max_upload_size=1)
        if file and st.button("Use this file"):
            st.session_state[slot] = _draft(parse_scheme(file.name, file.getvalue()))


def edit_scheme() -> None:
    study = session.study()
    slot = f"scheme draft {study.name}"
    draft, work = st.session_state.get(slot), _work()
    if not draft or not any(f"name {question['key']}" in st.session_state for question in draft["features"]):
        st.session_state[slot] = work.unsaved or _draft(work.saved)
        work.as_saved = work.as_saved if work.unsaved else None
    bar, outcome = st.container(horizontal=True, vertical_alignment="center"), st.container()
    with bar:
        is_saving = st.button("Save the scheme", type="primary")
        is_adding = st.button("Add a question", icon=":material/add:")
        _start_from(slot, work.saved)
    draft = st.session_state[slot]
    questions: list[Fields] = draft["features"]
    if is_adding:
        questions.append(_question())

    edited, boxes = {}, []
    for start in questions:
        boxes.append(st.container(border=True, key=f"box {start['key']}"))
        with boxes[-1]:
            edited[start["key"]] = _edit_question(start)
    for place, (start, box) in enumerate(zip(questions, boxes, strict=True)):
        key = start["key"]
        with box, st.container(horizontal=True, vertical_alignment="bottom"):
            edited[key]["asked_if"] = _edit_conditions(start, edited)
            st.button("Move up", key=f"up {key}", disabled=not place, on_click=_move_up, args=(questions, place))
            st.button(
                "Remove", key=f"remove {key}", disabled=len(questions) < 2, on_click=questions.remove, args=(start,)
            )

    features = list(edited.values())
    work.as_saved = work.as_saved or features
    if is_saving:
        fields = draft | {"name": draft["name"] or "custom", "features": features}
        with outcome, session.refusals_shown():
            for place, question in enumerate(features, 1):
                if not (question["name"] and question["categories"]):
                    raise InputError(f"Question {place} needs a short name, and at least one category.")
            change_scheme(study, build_scheme(fields, "This"))
            work.saved, work.as_saved = load_scheme(study), features
            st.success("The scheme is saved.")
    work.unsaved = None
    if features != work.as_saved:
        work.unsaved = draft | {"features": [start | edited[start["key"]] for start in questions]}
        bar.badge("Not saved yet", color="orange")
