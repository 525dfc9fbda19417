"""One cell to zoom into and turn. Only its shape reaches the browser: no name, and no position."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from analytics.checks.cable import soma_radius
from analytics.morphometrics import soma
from analytics.tree import SOMA, Tree
from petilla.charts.cell import COLOURS, data_uri, strokes

_HTML, _CSS, _JS = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".html", ".css", ".js"))
_viewer = st.components.v2.component("petilla_viewer", html=_HTML, css=_CSS, js=_JS)


def show_tree(
    tree: Tree,
    *,
    key: str,
    grid: bool = False,
    column: bool = False,
    contours: Sequence[tuple[str, NDArray[np.float64]]] = (),
    height: int = 560,
) -> None:
    """Draw a reconstruction. `grid` (100 µm) and `column` (300 µm wide) say how those switches start."""
    centre = soma.centre(tree)
    _show(
        key,
        height,
        parts=[{"name": name, "points": _packed(points)} for name, points in strokes(tree).items()],
        contours=[{"name": name, "points": _packed(points - centre)} for name, points in contours],
        soma=soma_radius(tree) if (tree.kind == SOMA).any() else None,
        colours=COLOURS,
        grid=grid,
        column=column,
    )


def show_image(image: bytes, *, key: str, height: int = 560) -> None:
    """Draw a scanned cell, from a PNG or JPEG."""
    _show(key, height, image=data_uri(image), parts=[], contours=[])


def _show(key: str, height: int, **data: Any) -> None:
    _viewer(key=key, data=[{"height": height, **data}])  # In a bare dict, Streamlit tests each value for a frame.


def _packed(points: NDArray[np.floating]) -> str:
    return base64.b64encode(points.astype("<f4").tobytes()).decode()
