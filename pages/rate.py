"""The rating room: all that a rater sees. An organiser can preview it, or rate under a name."""

import streamlit as st

from pages.components import session
from pages.components.room import show_room
from pages.components.text import nothing_yet, plain
from petilla.panels.raters import enrol
from petilla.panels.rounds import panel_rounds
from petilla.studies import settings

study = session.study()
st.html("<style>[data-testid=stMainBlockContainer] { padding: 3.75rem 2rem 1rem }</style>")

if session.can_edit():
    if not panel_rounds(study):
        st.title("Rate")
        nothing_yet("There is no panel yet. Choose a scheme and cells on the Panel page, and open it there.")
    known = study.read("ratings.raters")["rater"].to_list()
    rater = st.selectbox(
        "Rate as",
        known,
        None,
        key=f"rate as {study.name}",
        placeholder="A preview, which saves nothing. To rate, type your name here.",
        accept_new_options=True,
        label_visibility="collapsed",
    )
    if rater is not None and rater not in known:
        (rater,) = enrol(study, [rater])
else:
    rater = session.visitor().name

if instructions := settings(study).get("instructions"):
    is_long = len(instructions) > 300 or "\n" in instructions
    with st.expander("From the organiser", expanded=True) if is_long else st.container():
        st.markdown(plain(instructions))
show_room(rater)
if not session.can_edit():
    session.signed_in()
