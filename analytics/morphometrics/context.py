"""What is known of a cell besides its tree: traced contours, and its place in the cortex."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Placement(NamedTuple):
    """What a cell's attributes say of its place. Lengths are in µm, and depths count from the pia."""

    soma_depth: float | None = None
    relative_depth: float | None = None
    cortical_thickness: float | None = None
    layer_top: float | None = None
    layer_bottom: float | None = None
    layer_thickness: float | None = None


class Context(NamedTuple):
    """Contours are (m, 3) points in drawing order, in the tree's frame."""

    pia: NDArray[np.float64] | None = None
    white_matter: NDArray[np.float64] | None = None
    placement: Placement = Placement()


# A bare "depth" is left out: it as often means depth below the slice's face, or an arbor's extent in z.
ATTRIBUTE_NAMES = {
    "soma_depth": ("soma depth", "cortical depth", "depth from pia", "distance from pia", "distance to pia"),
    "relative_depth": ("relative depth", "normalized depth", "normalised depth", "soma normalized depth"),
    "cortical_thickness": ("cortical thickness", "cortex thickness"),
    "layer_top": ("layer top", "layer upper bound", "layer upper boundary"),
    "layer_bottom": ("layer bottom", "layer lower bound", "layer lower boundary"),
    "layer_thickness": ("layer thickness",),
}
_FIELDS = {name: field for field, names in ATTRIBUTE_NAMES.items() for name in names}
_MICROMETRES = {"": 1, "um": 1, "μm": 1, "micron": 1, "microns": 1, "mm": 1000}


def placement(attributes: Mapping[str, str | None]) -> Placement:
    """Read attributes such as `Soma depth (µm)` or `layer_thickness_mm`. Other units and non-numbers are ignored."""
    found: dict[str, float] = {}
    for name, text in sorted(attributes.items()):
        words = re.findall(r"[^\W_]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
        unit = words.pop() if words and words[-1] in _MICROMETRES else ""
        field = _FIELDS.get(" ".join(words))
        if field and (value := _number(text or "", unit) * _MICROMETRES[unit]) >= 0:
            found.setdefault(field, value)
    return Placement(**found)


def _number(text: str, unit: str) -> float:
    """A comma is a decimal mark, except where only thousands make sense: no cortex is 1.478 µm thick."""
    if unit != "mm" and re.fullmatch(r"[1-9],\d{3}(\.\d*)?|[1-9]\.\d{3},\d*", text.strip()):
        text = re.sub("[,.]", "", text, count=1)
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def depths(context: Context, centre: NDArray[np.float64]) -> tuple[float, float]:
    """The soma's depth in µm and as a share of the cortex, or NaN. Traced contours outrank attributes."""
    given = context.placement
    depth = _distance(centre, context.pia)
    thickness = depth + _distance(centre, context.white_matter)
    if not thickness > 0:
        thickness = given.cortical_thickness or math.nan
    relative = given.relative_depth if given.relative_depth is not None and given.relative_depth <= 1 else math.nan
    if math.isnan(depth):
        depth = relative * thickness if given.soma_depth is None else given.soma_depth
    return depth, relative if math.isnan(depth / thickness) else depth / thickness


def layer_bounds(given: Placement, depth: float) -> tuple[float, float]:
    """Heights of the layer's bottom and top above the soma, or NaN. Of unknown depth, the soma is put midway."""
    top, bottom = given.layer_top, given.layer_bottom
    if top is not None and bottom is not None:
        top, bottom = sorted((top, bottom))
    elif given.layer_thickness:
        if top is None:
            top = (math.nan if bottom is None else bottom) - given.layer_thickness
        bottom = top + given.layer_thickness
    else:
        return math.nan, math.nan
    if math.isnan(depth - top):
        half = (given.layer_thickness or bottom - top) / 2
        return -half, half
    return depth - bottom, depth - top


def _distance(point: NDArray[np.float64], contour: NDArray[np.float64] | None) -> float:
    """From a point to a contour, in x–y if it was drawn there: the focal depth at which it was drawn is arbitrary."""
    if contour is None or len(contour) < 2:
        return math.nan
    extent = np.ptp(contour, axis=0)
    line = (contour - point)[:, : 2 if extent[2] < extent.max() / 2 else 3]
    start, step = line[:-1], np.diff(line, axis=0)
    along = -(start * step).sum(axis=1) / np.maximum((step * step).sum(axis=1), 1e-300)
    return float(np.linalg.norm(start + along.clip(0, 1)[:, None] * step, axis=1).min())
