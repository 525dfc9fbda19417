"""A reconstruction as lines, and as a small picture. Neither shows the cell's name."""

import base64
import math
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from analytics.checks.cable import soma_radius
from analytics.morphometrics import soma
from analytics.tree import APICAL, AXON, BASAL, SOMA, Tree

# In drawing order. Each can be told from the others, and seen on white and on black.
COLOURS = {"other": "#8C8C8C", "axon": "#2A8BD2", "dendrite": "#D55E00", "soma": "#009E73"}
MOST_DRAWN_POINTS = 60_000
_OVERSAMPLING = 2


def strokes(tree: Tree) -> dict[str, NDArray[np.float32]]:
    """For each part that the cell has, points relative to the soma, with a row of NaN wherever the pen lifts.

    A very large cell is thinned between its forks.
    """
    part = np.select([tree.kind == AXON, np.isin(tree.kind, (BASAL, APICAL)), tree.kind == SOMA], [1, 2, 3], 0)
    xyz = np.vstack([tree.xyz - soma.centre(tree), np.full(3, np.nan)]).astype(np.float32)
    lift = len(tree.parent)
    start = np.where((tree.kind != SOMA) & (tree.kind[tree.parent] == SOMA), lift + 1, tree.parent)
    xyz = np.vstack([xyz, np.zeros(3, np.float32)])  # stems are drawn from the soma's centre
    every = math.ceil(lift / MOST_DRAWN_POINTS)
    is_fork = np.bincount(tree.parent + 1, minlength=lift + 1)[1:] > 1
    drawn = {}
    for number, name in enumerate(COLOURS):
        points = np.flatnonzero((part == number) & (tree.parent >= 0))
        if len(points):
            begins = np.append(True, start[points[1:]] != points[:-1])
            is_kept = (points % every == 0) | is_fork[points] | np.roll(begins, -1)
            steps = np.column_stack([np.full(len(points), lift), start[points], points])
            drawn[name] = xyz[steps[np.column_stack([begins, begins, is_kept])]]
    return drawn


def thumbnail(tree: Tree, size: int = 240) -> bytes:
    """A square PNG of the cell from the front, with a scale bar, on a clear background."""
    side = size * _OVERSAMPLING
    lines, radius = strokes(tree), soma_radius(tree)
    flat = (tree.xyz - soma.centre(tree))[:, :2].T
    low, high = np.minimum([axis.min() for axis in flat], -radius), np.maximum([axis.max() for axis in flat], radius)
    extent = (high - low).max() or 1.0
    zoom = 0.86 * side / extent
    origin = np.array([0.5 * side, 0.46 * side]) - (low + high) / 2 * [zoom, -zoom]

    picture = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(picture)
    for name, points in lines.items():
        pixels = points[:, :2] * [zoom, -zoom] + origin
        for stroke in np.split(pixels, np.flatnonzero(np.isnan(pixels[:, 0])))[1:]:
            pen.line(stroke[1:].ravel().tolist(), COLOURS[name], 2 if name == "axon" else 3)
    if (tree.kind == SOMA).any():
        pen.circle(origin.tolist(), max(radius * zoom, 5), COLOURS["soma"])

    power = 10 ** math.floor(math.log10(extent / 3))
    bar = power * max(step for step in (1, 2, 5) if step * power <= extent / 2.99)
    left, bottom = 0.04 * side, 0.96 * side
    pen.line([left, bottom, left + bar * zoom, bottom], COLOURS["other"], 4)
    label = f"{bar / 1000:g} mm"  # the built-in font has no µ
    pen.text((left + bar * zoom + 10, bottom), label, COLOURS["other"], ImageFont.load_default(side / 19), "lm")
    file = BytesIO()
    picture.reduce(_OVERSAMPLING).save(file, "PNG", compress_level=1)
    return file.getvalue()


def scan_thumbnail(image: bytes, size: int = 240) -> bytes:
    """A small PNG of a scanned drawing."""
    file = BytesIO()
    with Image.open(BytesIO(image)) as opened:
        opened.thumbnail((size, size))
        opened.convert("RGBA").save(file, "PNG")
    return file.getvalue()


def data_uri(image: bytes) -> str:
    """An image inside the page itself, since a URL of Streamlit's would need no sign-in."""
    with Image.open(BytesIO(image)) as opened:
        return f"data:{opened.get_format_mimetype()};base64,{base64.b64encode(image).decode()}"
