"""A grid of small pictures to click on."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st

_HERE = Path(__file__)
_gallery = st.components.v2.component(
    "petilla_gallery", css=_HERE.with_suffix(".css").read_text("utf-8"), js=_HERE.with_suffix(".js").read_text("utf-8")
)


class Card(NamedTuple):
    """`picture` is a data URI. The texts are shown as they are."""

    cell: str
    picture: str | None
    caption: str = ""
    warning: str = ""


def show_gallery(cards: Sequence[Card], *, key: str) -> str | None:
    """Draw the cards, and return the cell that was just clicked."""
    result = _gallery(key=key, data={"cards": [card._asdict() for card in cards]}, on_cell_change=lambda: None)
    return result.get("cell")
