import io

import numpy as np
from PIL import Image, ImageColor

from petilla.charts import cell
from petilla.charts.cell import COLOURS, strokes, thumbnail


def test_strokes_hold_every_piece_once_relative_to_the_soma(tree_of, small_swc):
    tree = tree_of(small_swc)
    drawn = strokes(tree._replace(xyz=tree.xyz + 1e7))
    lengths = {name: np.nansum(np.linalg.norm(np.diff(points, axis=0), axis=1)) for name, points in drawn.items()}
    assert lengths == {"axon": 5 + 200, "dendrite": 5.5 + 20}
    assert np.nanmin(drawn["axon"]) == -205


def test_thinning_keeps_the_ends(tree_of, monkeypatch):
    monkeypatch.setattr(cell, "MOST_DRAWN_POINTS", 10)
    heights = strokes(tree_of("".join(f"{y + 1} 2 0 {y} 0 1 {y or -1}\n" for y in range(100))))["axon"][1:, 1]
    assert heights.tolist() == [*range(0, 100, 10), 99]


def test_up_is_up_in_a_thumbnail(tree_of, small_swc):
    pixels = np.array(Image.open(io.BytesIO(thumbnail(tree_of(small_swc)))), int)
    rows = {
        name: np.nonzero(np.abs(pixels[..., :3] - ImageColor.getrgb(COLOURS[name])).max(axis=2) < 9)[0].mean()
        for name in ("dendrite", "soma", "axon")
    }
    assert rows["dendrite"] < rows["soma"] < rows["axon"]


def test_a_single_point_can_be_drawn(tree_of):
    assert Image.open(io.BytesIO(thumbnail(tree_of("1 1 0 0 0 0 -1"), size=64))).size == (64, 64)
