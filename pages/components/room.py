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
from petilla.panels.room import current_room

_HTML, _CSS, _JS = (Path(__file__).with_suffix(f".{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
_form = st.components.v2.component("petilla_room", html=_HTML, css=_CSS, js=_JS)
_HEIGHT = 580


class _Event(BaseModel):
    """What the form sends: all its answers if any changed, and where to go once they are saved."""

    id: str
    token: str | None
    answers: dict[str, Answer] | None
    move: Literal["back", "on", "review"] | None


def _desk(rater: str | None) -> Desk | None:
    """The rater's desk in the room as it is now, at the cell that they were on."""
    room = current_room(session.study())
    desk: Desk | None = st.session_state.get("desk")
    if room is None:
        return None
    if desk is None or (desk.room, desk.rater) != (room, rater):
        token = desk.showing.token if desk and desk.showing else None
        desk = st.session_state["desk"] = Desk(room, rater)
        desk.go_to(token)
    return desk


def _apply(desk: Desk, event: _Event) -> str | None:
    """Save, and only then move. Returns what went wrong, if anything did."""
    if not desk.go_to(event.token) and event.token:
        return "The cell before this one has been taken out of your queue, so your last choice was not saved."
    try:
        if event.answers is not None and event.token:
            desk.save(event.answers)
    except REFUSALS as error:
        return "Not saved: " + str(error).removeprefix(f"{desk.room.study.path.name}: ")
    if event.move == "back":
        desk.go_back()
    elif event.move and event.token:
        desk.go_on(is_reviewing=event.move == "review")
    return None


def _attend(rater: str | None, event: _Event | None) -> Desk | None:
    """Act on the form's event. The write itself checks that the room is unchanged, so an answer costs no read."""
    desk: Desk | None = st.session_state.get("desk")
    is_own = desk is not None and rater is not None and (desk.room.study, desk.rater) == (session.study(), rater)
    if desk and is_own and event and event.answers is not None and _apply(desk, event) is None:
        error = None
    else:
        desk = _desk(rater)
        error = desk and event and _apply(desk, event)
    if event:
        st.session_state["reply"] = {"id": event.id, "error": error}
    return desk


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


def _draw(drawing: Tree | bytes | None) -> None:
    if isinstance(drawing, Tree):
        show_tree(drawing, key="room cell", grid=True, column=True, height=_HEIGHT)
    elif drawing:
        show_image(drawing, key="room scan", height=_HEIGHT)  # Under one key, a scan would turn the grid off.
    else:
        st.info("This cell has no drawing any more. Skip it, and tell the organiser.", icon=":material/info:")


def _show(rater: str | None) -> None:
    sent = st.session_state.pop("event", None)
    event = _Event.model_validate(sent) if sent and sent["id"] != st.session_state.get("reply", {}).get("id") else None
    desk = _attend(rater, event)
    if desk is None or not (desk.room.round.is_open or rater is None):
        if event and event.answers is not None:
            st.warning("The panel closed before your last choice arrived, so that one was not saved.")
        st.info("The panel is closed. Thank you!" if desk else "The panel has not opened yet. Come back later.")
        return
    picture, questions = st.columns([6, 5], gap="medium")
    with picture:
        if desk.showing:
            _draw(desk.room.drawing(desk.showing.cell))
        else:
            st.success("You have rated every cell. Thank you! You can go back over them until the panel closes.")
    with questions:
        _form(key="room form", data=[_form_data(desk)], on_event_change=_receive)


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
