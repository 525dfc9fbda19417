"""What must not change a measure, and how turning a cell over does."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from analytics.morphometrics.catalogue import flipped
from analytics.morphometrics.context import Placement
from analytics.tree import Tree
from tests.morphometrics.cells import NAMES, measured, random_cell, vector

pytestmark = pytest.mark.parametrize("seed", range(12))


def assert_alike(these, those):
    differ = ~np.isclose(these, those, rtol=1e-6, atol=1e-6, equal_nan=True)
    assert not [(NAMES[i], these[i], those[i]) for i in np.flatnonzero(differ)]


def test_far_from_the_origin(seed):
    cell = random_cell(seed)
    assert_alike(vector(cell._replace(xyz=cell.xyz + np.array([9e4, -7e4, 123.4]))), vector(cell))


def test_renumbered(seed):
    cell = random_cell(seed)
    turn = np.random.default_rng(seed).random(len(cell.parent))
    for point, parent in enumerate(cell.parent):
        turn[point] += turn[parent] if parent >= 0 else 0
    order = turn.argsort()
    parent = np.where(cell.parent < 0, -1, order.argsort()[cell.parent])[order].astype(np.int32)
    assert_alike(vector(Tree(cell.xyz[order], cell.radius[order], cell.kind[order], parent)), vector(cell))


def test_left_for_right_and_front_for_back(seed):
    cell = random_cell(seed)
    for mirror in ([-1, 1, 1], [1, 1, -1]):
        assert_alike(vector(cell._replace(xyz=cell.xyz * mirror)), vector(cell))


def test_upside_down_is_what_the_catalogue_says(seed):
    cell = random_cell(seed)
    upright = vector(cell, placement=Placement(soma_depth=500, layer_top=480, layer_bottom=560))
    turned = cell._replace(xyz=cell.xyz * [-1, -1, 1])
    expected = vector(turned, placement=Placement(soma_depth=500, layer_top=440, layer_bottom=520))
    assert_alike(flipped(NAMES, upright[None])[0], expected)
    assert not np.allclose(upright, expected, equal_nan=True)


def test_parts_add_up(seed):
    values = measured(random_cell(seed))

    def total(prefix):
        return sum(value for name, value in values.items() if name.startswith(f"cell_{prefix}"))

    assert [total("sholl_length_"), total("length_order_")] == pytest.approx([values["cell_total_length"]] * 2)
    assert total("sholl_nodes_") == total("node_count_order_") == values["cell_node_count"]
    assert sum(total(f"{vertex}_count_order_") for vertex in ("va", "vb", "vc")) == (
        values["cell_node_count"] - values["cell_multifurcation_count"]
    )
    shares = [total(prefix) for prefix in ("density_y_", "depth_profile_", "side_profile_", "fan_in_share_")]
    assert shares == pytest.approx([1] * 4)


def test_hulls_equal_qhull_on_every_point(seed):
    cell = random_cell(seed, points=2000)
    cell = cell._replace(xyz=cell.xyz.round(-1) if seed % 2 else cell.xyz)  # on a lattice, many points are in line
    values, points = measured(cell), cell.xyz[cell.kind != 1]
    flat, solid = ConvexHull(points[:, :2]), ConvexHull(points)
    ours = [values[f"cell_hull_{size}"] for size in ("area", "perimeter", "volume", "surface")]
    assert ours == pytest.approx([flat.volume, flat.area, solid.volume, solid.area])
