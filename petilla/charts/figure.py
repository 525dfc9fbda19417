"""A chart with what a reader needs beside it, and the colours that all charts share."""

import hashlib
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from typing import Any

import altair as alt
import polars as pl

# Okabe and Ito's colours, then Paul Tol's: colour-blind readers tell them apart, on a light page or a dark one.
_OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
PALETTE = (*_OKABE_ITO, "#DDCC77", "#7A68C9", "#AA3377", "#999933", "#44AA99", "#EE8866")
ACCENT = PALETTE[0]
GREY = "#9AA0A6"  # Missing values, reference lines, and text that must show in both themes.

_MOST_MARKS_WORDED = 500  # Wording more for screen readers would only slow the page: they have the data to download.
_frames: ContextVar[dict[str, pl.DataFrame]] = ContextVar("frames")


def _by_name(frame: pl.DataFrame) -> dict[str, str]:
    name = hashlib.sha256(frame.write_ipc_stream(None).getbuffer()).hexdigest()[:16]
    _frames.get({})[name] = frame
    return {"name": name}


alt.data_transformers.register("by_name", _by_name)  # type: ignore[arg-type]
alt.data_transformers.enable("by_name")
alt.theme.enable("none")


@dataclass(frozen=True)
class Figure:
    """`data` is what the reader downloads. If `opens_cells`, the chart has the parameter from `cell_click`."""

    title: str
    chart: Any
    data: pl.DataFrame
    caption: str = ""
    opens_cells: bool = False

    @cached_property
    def specification(self) -> dict[str, Any]:
        """The chart as Vega-Lite, with frames as its `datasets`. Treat it as read-only."""
        frames: dict[str, pl.DataFrame] = {}
        _frames.set(frames)
        specification: dict[str, Any] = self.chart.to_dict(validate=False)
        if any(frame.height > _MOST_MARKS_WORDED for frame in frames.values()):
            specification["config"] = specification.get("config", {}) | {"mark": {"aria": False}}
        return specification | {"datasets": specification.get("datasets", {}) | frames}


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
