"""The rating room: a cell, and the questions about it. The browser learns nothing else of the study."""

import logging
from pathlib import Path
from typing import Any, Literal

import streamlit as st
from pydantic import BaseModel

from analytics.tree import Tree
from pages.components import session
from pages.components.viewer import show_image, show_tree
from petilla.errors import REFUSALS
from petilla.panels.desk import Desk
from petilla.panels.questions import LONGEST_COMMENT, Answer, text_categories
from petilla.panels.room import current_room, load_drawing
from petilla.studies import revisions

_HERE = Path(__file__)
_form = st.components.v2.component(
    "petilla_room", **{kind: _HERE.with_suffix(f".{kind}").read_text("utf-8") for kind in ("html", "css", "js")}
)
_HEIGHT = 620


class _Event(BaseModel):
    """What the form sends: all its answers if any changed, and where to go once they are saved."""

    id: str
    token: str | None
    answers: dict[str, Answer] | None
    move: Literal["back", "on", "review"] | None


def _desk(rater: str | None) -> Desk | None:
    room = current_room(session.study(), revisions(session.study()))
    old: Desk | None = st.session_state.get("desk")
    if room is None or (old and (old.room, old.rater) == (room, rater)):
        return old if room else None
    desk = st.session_state["desk"] = Desk(room, rater)
    if old and old.showing:
        desk.go_to(old.showing.token)
    return desk


def _apply(desk: Desk, event: _Event) -> str | None:
    """Save, and only then move. Returns what went wrong, if anything did."""
    if not desk.go_to(event.token) and event.token:
        return "That cell has just been taken out of your queue, so the answer was not saved."
    try:
        if event.answers is not None and event.token:
            desk.save(event.answers)
    except REFUSALS as error:
        return "Not saved. " + str(error).replace(desk.room.study.path.name, "The study")
    if event.move == "back":
        desk.go_back()
    elif event.move and event.token:
        desk.go_on(is_reviewing=event.move == "review")
    return None


def _receive() -> None:
    """A trigger is seen only by this callback, or after the form is drawn, which is too late to reply in it."""
    st.session_state["event"] = st.session_state["room form"].get("event")


def _form_data(desk: Desk) -> dict[str, Any]:
    showing = desk.showing
    return {
        "questions": [
            feature.model_dump(include={"name", "question", "categories", "asked_if"})
            | {"text_for": text_categories(feature)}
            for feature in desk.room.questions.features
        ],
        "token": showing and showing.token,
        "answers": {name: list(answer) for name, answer in desk.answers[desk.place].items()} if showing else {},
        "place": desk.place,
        "finished": len(desk.finished),
        "total": len(desk.queue),
        "can_go_back": desk.can_go_back,
        "is_preview": desk.rater is None,
        "facts": desk.room.attributes.get(showing.cell, []) if showing else [],
        "longest_text": LONGEST_COMMENT,
        "reply": st.session_state.get("reply"),
    }


def _draw(cell: str) -> None:
    drawing = session.cached(load_drawing, cell)
    if isinstance(drawing, Tree):
        show_tree(drawing, key="room cell", grid=True, column=True, height=_HEIGHT)
    elif drawing:
        show_image(drawing, key="room cell", height=_HEIGHT)
    else:
        st.info("This cell has no drawing any more. Skip it, and tell the organiser.", icon=":material/info:")


def _show(rater: str | None) -> None:
    desk, sent = _desk(rater), st.session_state.pop("event", None)
    if desk is None or not (desk.room.round.is_open or rater is None):
        if sent and sent.get("answers") is not None:
            st.warning("The panel was closed before your last choice arrived, so that one was not saved.")
        st.info("The panel is closed. Thank you!" if desk else "The panel has not opened yet. Come back later.")
        return
    if sent and (event := _Event.model_validate(sent)).id != st.session_state.get("reply", {}).get("id"):
        st.session_state["reply"] = {"id": event.id, "error": _apply(desk, event)}
    picture, questions = st.columns([6, 5], gap="medium")
    with picture:
        if desk.showing:
            _draw(desk.showing.cell)
        else:
            st.success("You have rated every cell. Thank you! You can go back over them until the panel closes.")
    with questions:
        _form(key="room form", data=_form_data(desk), on_event_change=_receive)


@st.fragment
def show_room(rater: str | None) -> None:
    """The room as `rater` sees it, or for None a preview. A fault is not spelled out, since it could name a cell."""
    try:
        _show(rater)
    except Exception:
        if session.can_edit():
            raise
        logging.getLogger(__name__).exception("The rating room failed.")
        st.error("Something went wrong. Reload the page; if that does not help, tell the organiser.")
