"""A chart with what a reader needs beside it, and the colours that all charts share."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import altair as alt
import polars as pl

# Okabe and Ito's colours, then Paul Tol's: colour-blind readers tell them apart, on a light page or a dark one.
_OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
PALETTE = (*_OKABE_ITO, "#DDCC77", "#7A68C9", "#AA3377", "#999933", "#44AA99", "#EE8866")
ACCENT = PALETTE[0]
GREY = "#9AA0A6"  # Missing values, reference lines, and text that must show in both themes.

alt.data_transformers.disable_max_rows()


class Figure(NamedTuple):
    """`data` is what the reader downloads. If `opens_cells`, the chart has the parameter from `cell_click`."""

    title: str
    chart: Any
    data: pl.DataFrame
    caption: str = ""
    opens_cells: bool = False


def colours(categories: Sequence[str]) -> list[str]:
    """A colour per category. Pass all of a feature's categories in order, so that each keeps its colour everywhere."""
    return list(islice(cycle(PALETTE), len(categories)))


def category_scale(categories: Sequence[str], missing: str | None = None) -> alt.Scale:
    """The colour scale of a feature or attribute, with grey for the value `missing` if there is one."""
    extra = [missing] if missing else []
    return alt.Scale(domain=[*categories, *extra], range=colours(categories) + [GREY] * len(extra))


def cell_click() -> alt.Parameter:
    """Add this to marks that have a field `cell`, and a page opens the cell that is clicked."""
    return alt.selection_point(name="cell", fields=["cell"])
