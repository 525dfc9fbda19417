"""A figure as an image file, drawn without a browser or a network."""

import json
from typing import Any

import polars as pl
import vl_convert

from petilla.charts.figure import Figure

_WIDTH = 640  # For a chart that would stretch to the page.
# Text is laid out in the first font, whose widths the next two share. The paddings leave room for a wider one.
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"


def _specification(figure: Figure, is_simulated: bool) -> dict[str, Any]:
    specification = dict(figure.specification)
    specification["datasets"] = {
        name: json.loads(rows.write_json()) if isinstance(rows, pl.DataFrame) else rows
        for name, rows in specification["datasets"].items()
    }
    config = specification["config"] = dict(specification.get("config", {}))
    config["view"] = config.get("view", {}) | {"continuousWidth": _WIDTH, "discreteWidth": _WIDTH}
    config["font"] = _FONT
    config["axis"] = {"labelLimit": 260, "titlePadding": 14} | config.get("axis", {})
    config["legend"] = {"columnPadding": 22} | config.get("legend", {})
    if specification.get("width") == "container":
        specification["width"] = _WIDTH
    title = {
        "text": figure.title,
        "anchor": "start",
        "offset": 16,
        "subtitle": "Simulated data" if is_simulated else "",
    }
    return specification | {"title": title, "background": "white", "padding": 20}


def to_svg(figure: Figure, is_simulated: bool) -> str:
    return vl_convert.vegalite_to_svg(_specification(figure, is_simulated), allowed_base_urls=[])


def to_png(figure: Figure, is_simulated: bool) -> bytes:
    """At 288 dots to the inch."""
    return vl_convert.svg_to_png(to_svg(figure, is_simulated), ppi=288)
