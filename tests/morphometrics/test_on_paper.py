"""Each family against values worked out by hand."""

from itertools import product
from math import acos, degrees, hypot, nan, pi, sqrt
from statistics import mean, stdev

import numpy as np
import pytest

from analytics.errors import AnalysisError
from analytics.morphometrics.context import Placement
from tests.morphometrics.cells import PAPER, line, measured, tree

SLANT = degrees(acos(0.8))  # of a 3-4-5 diagonal from the vertical
LENGTHS = [40, 50, 50, 40, 200]
TURNS = [SLANT, SLANT, SLANT, 90 - SLANT]
AXON_CENTROID = np.array([40 * 30 + 200 * 130, -(40 * 30 + 100 * 70 + 40 * 110 + 200 * 90), 0]) / 380
DENDRITE_CENTROID = np.array([50 * 15, 40 * 30 + 50 * 70, 60 * 40]) / 150

FAMILIES = {
    "counts and lengths": {
        "axon_total_length": 380,
        "dendrite_total_length": 150,
        "cell_total_length": 530,
        "dendrite_tree_count": 2,
        "dendrite_mean_tree_length": 75,
        "axon_node_count": 2,
        "axon_ending_count": 3,
        "cell_segment_count": 7,
        "cell_piece_count": 8,
        "axon_node_density": 2 / 380,
        "axon_max_branch_order": 2,
        "dendrite_max_branch_order": 0,
    },
    "thickness": {
        "axon_total_surface": 2 * pi * (2 * 40 + 0.5 * 340),
        "axon_total_volume": pi * (4 * 40 + 0.25 * 340),
        "dendrite_length_to_surface": 1 / (2 * pi),
        "axon_mean_diameter": (4 + 4 * 1) / 5,
        "axon_rall_ratio": (2 / 8 + 2) / 2,
        "dendrite_rall_ratio": nan,
        "soma_surface": 100 * pi,
    },
    "segments": {
        "axon_segment_length_mean": 76,
        "axon_segment_length_median": 50,
        "axon_segment_length_sd": stdev(LENGTHS),
        "axon_terminal_length_median": 50,
        "axon_inner_length_mean": 45,
        "dendrite_segment_tortuosity_mean": (90 / hypot(30, 80) + 1) / 2,
        "dendrite_contraction": (hypot(30, 80) / 90 + 1) / 2,
        "axon_node_tortuosity_mean": (1 + 90 / hypot(30, 80)) / 2,
        "dendrite_node_tortuosity_mean": nan,
        "axon_partition_asymmetry": 0.5,
    },
    "orders": {
        "cell_segment_count_order_1": 3,
        "axon_node_count_order_2": 1,
        "axon_ending_count_order_3": 2,
        "axon_length_order_3": 240,
        "axon_segment_length_median_order_3": 120,
        "axon_segment_length_sd_order_1": nan,
        "axon_segment_count_order_4": 0,
        "axon_length_order_4": 0,
        "axon_segment_length_mean_order_4": nan,
    },
    "vertices": {
        "axon_va_count": 1,
        "axon_vb_count": 1,
        "axon_vc_count": 0,
        "axon_vertex_ratio": 1,
        "dendrite_vertex_ratio": nan,
        "axon_vb_count_order_1": 1,
        "axon_va_count_order_2": 1,
    },
    "angles": {
        **{f"axon_{angle}_angle_mean": mean(TURNS) for angle in ("planar", "local", "spline")},
        "axon_local_angle_sd": stdev(TURNS),
        "axon_planar_angle_mean_order_1": nan,
        "axon_planar_angle_mean_order_2": SLANT,
        "axon_spline_angle_median_order_3": 45,
        "axon_local_daughter_angle_mean": (2 * SLANT + 90) / 2,
        "axon_spline_daughter_angle_sd": stdev([2 * SLANT, 90]),
    },
    "extent": {
        "axon_full_width": 260,
        "axon_full_height": 120,
        "axon_width": (230 - 200 / 8) - (-30 + 30 / 8),  # 2.5% of five gaps is an eighth of one
        "axon_depth": 0,
        "axon_max_euclidean_distance": hypot(230, 90),
        "axon_max_path_distance": 290,
        "axon_mean_path_distance": (40 * 20 + 100 * 65 + 40 * 110 + 200 * 190) / 380,
    },
    "hulls": {
        "axon_hull_area": 260 * 80 / 2 + 260 * 40 / 2,
        "axon_hull_perimeter": hypot(30, 80) + hypot(60, 40) + hypot(200, 40) + hypot(230, 80),
        "axon_ending_hull_area": 260 * 40 / 2,
        "axon_hull_volume": nan,
        "dendrite_ending_hull_area": nan,
    },
    "sholl": {
        "axon_sholl_crossings_20": 1,
        "axon_sholl_crossings_60": 2,
        "axon_sholl_crossings_100": 2,
        "axon_sholl_crossings_140": 1,
        "axon_sholl_crossings_260": 0,
        "cell_sholl_peak": 4,
        "cell_sholl_peak_radius": 60,
        "axon_sholl_length_20": 10,
        "axon_sholl_length_60": 10 + 2 * (sqrt(40**2 - 50**2 + 60**2) - 40),
        "axon_sholl_length_220": sqrt(220**2 - 90**2) - sqrt(200**2 - 90**2),
        "axon_sholl_nodes_60": 1,
        "axon_sholl_endings_140": 1,
        "axon_sholl100_sections": 3,
        "axon_sholl100_length_density": 380 / 3,
        "axon_sholl100_node_density": 2 / 3,
        "axon_sholl100_share_300": (230 - sqrt(200**2 - 90**2)) / 380,
        "dendrite_sholl50_share_50": 80 / 150,
        "dendrite_sholl50_sections": 2,
    },
    "column and soma": {
        "axon_outside_column_share": 80 / 380,
        "axon_below_soma_share": 1,
        "axon_below_soma_share_100": 30 / 380,
        "dendrite_above_soma_share": 90 / 150,
        "axon_reach_below": 130,
        "axon_reach_above": -10,
        "axon_outside_layer_share": nan,
    },
    "shape and direction": {
        "axon_centroid_height": AXON_CENTROID[1],
        "axon_centroid_sideways": AXON_CENTROID[0],
        "axon_verticality": 160 / 380,
        "axon_vertical_share": 80 / 380,
        "axon_ascent": -160 / 380,
        "axon_ending_height": -310 / 3,
        "axon_start_height": -10,
        "axon_start_ascent": -1,
        "dendrite_stem_verticality": 90 / hypot(30, 90) / 2,
        "axon_short_vertical_terminal_count": 1,
        "axon_short_vertical_terminal_share": 1 / 3,
    },
    "axon against dendrites": {
        "axon_dendrite_offset": np.linalg.norm(AXON_CENTROID - DENDRITE_CENTROID),
        "axon_dendrite_offset_height": AXON_CENTROID[1] - DENDRITE_CENTROID[1],
        "axon_dendrite_length_ratio": 380 / 150,
        "axon_near_dendrites_share": 140 / 380,
        "axon_below_dendrites_share": 1,
        "axon_above_dendrites_share": 0,
    },
}


def check(cell, expected, tolerance=1e-9, **context):
    values = measured(cell, **context)
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=tolerance, nan_ok=True)


@pytest.mark.parametrize("family", FAMILIES)
def test_family(family):
    check(PAPER, FAMILIES[family])


def test_the_three_angles_differ_where_a_daughter_bends():
    # The bent daughter goes 1 µm straight on, and then 100 µm to the right.
    cell = tree(
        *[(1, 0, 0, 0, 5, -1), (2, 0, 10, 0, 1, 0), (2, 0, 50, 0, 1, 1)],
        *[(2, 0, 80, 0, 1, 2), (2, 0, 51, 0, 1, 2), (2, 100, 51, 0, 1, 4)],
    )
    walked = np.arange(1, 9) * 2.5
    powers = walked[:, None] ** [1, 2, 3]
    dx, dy = np.linalg.lstsq(powers, np.column_stack([walked - 1, np.ones(8)]))[0][0]
    expected = {"local": 0, "planar": degrees(np.arctan2(100, 1)), "spline": degrees(np.arctan2(dx, dy))}
    check(cell, {f"axon_{name}_daughter_angle_mean": angle for name, angle in expected.items()})
    check(cell, {f"axon_{name}_angle_mean": angle / 2 for name, angle in expected.items()})


def test_a_repeated_point_does_not_hide_a_local_angle():
    cell = tree(
        *[(1, 0, 0, 0, 5, -1), (2, 0, 10, 0, 1, 0), (2, 0, 50, 0, 1, 1), (2, 0, 50, 0, 1, 2)],
        *[(2, 0, 50, 0, 1, 3), (2, 9, 50, 0, 1, 4), (2, 0, 60, 0, 1, 3)],
    )
    check(cell, {"axon_local_daughter_angle_mean": 90, "axon_local_angle_mean": 45})


def test_hull_of_a_cube():
    corners = [(2, x, y, z, 1, 1) for x, y, z in product((0, 10), repeat=3)]
    cell = tree((1, 5, 5, 4, 1, -1), (2, 5, 5, 5, 1, 0), *corners)
    sizes = {"area": 100, "perimeter": 40, "volume": 1000, "surface": 600}
    check(cell, {f"axon_{hull}_{name}": size for name, size in sizes.items() for hull in ("hull", "ending_hull")})
    check(cell, {"axon_node_count": 1, "axon_multifurcation_count": 1, "axon_partition_asymmetry": nan})


def test_a_piece_that_dips_into_a_sphere_leaves_its_chord_there():
    check(line((-40, 12, 0), (40, 12, 0)), {"axon_sholl_length_20": 32, "axon_sholl_crossings_40": 0})


def test_cable_beyond_the_last_shell_and_order_is_pooled():
    check(line((0, 10, 0), (0, 1500, 0)), {"axon_sholl_length_over_1200": 300, "axon_sholl_endings_over_1200": 1})
    rows = [(1, 0, 0, 0, 5, -1), (2, 0, 5, 0, 1, 0)]
    for step in range(1, 34):
        rows += [(2, 3, 5 + step, 0, 1, len(rows) - 1), (2, 0, 5 + step, 0, 1, len(rows) - 1)]
    check(tree(*rows), {"axon_max_branch_order": 33, "axon_segment_count_order_over_30": 8})


def test_box_dimension_of_a_line_a_sheet_and_a_block():
    check(line((10, 0, 0), (650, 0, 0)), {"axon_box_dimension": 1})
    sheet = [(x if y % 2 else 128 - x, y, 0) for y in range(129) for x in (0, 128)]
    check(line(*sheet), {"axon_box_dimension": 2})
    block = [(x if y % 2 else 64 - x, y * 64 / 65, z * 64 / 65) for z in range(66) for y in range(66) for x in (0, 64)]
    check(line(*block), {"axon_box_dimension": 3}, tolerance=1e-3)


def test_branch_fractal_dimension_is_the_slope_of_path_against_distance():
    check(line(*[(x, 0, 0) for x in (10, 20, 35, 70)]), {"axon_branch_fractal_dimension": 1})
    stairs = line((10, 0, 0), (20, 0, 0), (20, 10, 0), (30, 10, 0), (30, 20, 0))
    slope = np.polyfit(np.log([10, hypot(10, 10), hypot(20, 10), hypot(20, 20)]), np.log([10, 20, 30, 40]), 1)[0]
    check(stairs, {"axon_branch_fractal_dimension": slope})


def test_fan_in_loses_the_length_that_circles_the_axis():
    cell = line((30, 0, 0), (0, 0, 30), (0, 40, 60))
    check(cell, {"axon_fan_in_length": 50, "axon_torsion_ratio": (50 + 30 * sqrt(2)) / 50})
    check(line((1, 10, 0), (10, 100, 0)), {"axon_fan_in_share_15": 1, "axon_fan_in_share_180": 0})


def test_the_column_is_round_but_raters_see_only_its_width():
    check(line((0, 0, 100), (0, 0, 300)), {"axon_outside_column_share": 0.75, "axon_outside_column_share_xy": 0})


def test_share_outside_the_layer():
    cell = line((10, -100, 0), (10, 300, 0))
    bounded = Placement(soma_depth=500, layer_top=450, layer_bottom=580)
    expected = {"axon_above_layer_share": 250 / 400, "axon_below_layer_share": 20 / 400}
    check(cell, expected | {"axon_outside_layer_share": 270 / 400, "soma_depth": 500}, placement=bounded)
    check(cell, {"axon_outside_layer_share": 0.7}, placement=Placement(layer_thickness=120))


def test_distribution_of_a_uniform_upright_wire():
    cell = line((10, -25, 0), (10, 975, 0))
    exact = {"axon_height_spread": 1000 / sqrt(12), "axon_height_skew": 0, "axon_elongation": 1}
    exact |= {"axon_axis_verticality": 1, "axon_top_fifth_share": 0.2, "axon_crowding": 50, "axon_curvature": 0}
    check(cell, exact | {"axon_top_fifth_spread": 0}, tolerance=1e-6)
    sampled = {"axon_height_p5": 25, "axon_height_p75": 725, "axon_side_p50": 10, "axon_distance_p95": 925}
    check(cell, sampled | {"axon_mean_euclidean_distance": 476.2}, tolerance=1)


def test_curvature_of_a_circle_is_one_over_its_radius():
    circle = [(100 * np.cos(angle), 100 * np.sin(angle), 0) for angle in np.linspace(0, 6, 2000)]
    check(line(*circle), {"axon_curvature": degrees(1 / 100)}, tolerance=1e-3)


def test_density_is_shared_between_the_nearest_knots():
    cell = line((-60, 100, 0), (-60, 150, 0))
    on_map = {"axon_density_y_up_100_x_50": 0.3, "axon_density_y_up_150_x_75": 0.2, "axon_density_y_0_x_0": 0}
    profiles = {"axon_depth_profile_up_125": 0.5, "axon_depth_profile_up_150": 0.25, "axon_side_profile_50": 0.6}
    check(cell, on_map | profiles)
    check(line((900, -2000, 0), (900, -3000, 0)), {"axon_density_y_down_1000_x_600": 1})


def ring(points, radius=0.0):
    return [(1, *point, radius, parent) for parent, point in enumerate(points, start=-1)]


L_SHAPE = [(0, 0, 0), (20, 0, 0), (20, 10, 0), (10, 10, 0), (10, 20, 0), (0, 20, 0)]


@pytest.mark.parametrize("turn", [[0, 1, 2], [0, 2, 1]], ids=["as traced", "turned on its side"])
def test_soma_outline(turn):
    widest = hypot(20, 20)
    expected = {"area": 300, "perimeter": 80, "max_feret": widest, "min_feret": 20, "aspect_ratio": widest / 20}
    expected |= {"roundness": 1200 / (pi * 800), "compactness": sqrt(1200 / pi) / widest, "surface": 1200}
    expected |= {"form_factor": 1200 * pi / 6400, "convexity": (60 + hypot(10, 10)) / 80, "solidity": 300 / 350}
    check(tree(*ring(np.array(L_SHAPE)[:, turn])), {f"soma_{name}": value for name, value in expected.items()})


def test_an_outline_may_be_rooted_in_its_middle():
    order, parents = [2, 3, 4, 5, 1, 0], [-1, 0, 1, 2, 0, 4]
    check(tree(*[(1, *L_SHAPE[i], 0.1, p) for i, p in zip(order, parents, strict=True)]), {"soma_area": 300})


def test_a_three_point_soma_and_a_stack_have_a_surface_but_no_outline():
    three = tree((1, 0, 0, 0, 5, -1), (1, 0, 5, 0, 5, 0), (1, 0, -5, 0, 5, 0))
    check(three, {"soma_surface": 100 * pi, "soma_area": nan})
    stack = tree(*ring([(0, 0, 0), (3, 4, 0), (0, 8, 0), (0, 13, 0)], radius=4))
    check(stack, {"soma_surface": 2 * pi * 4 * 15, "soma_area": nan})


def test_an_axon_that_leaves_a_dendrite_is_axon():
    cell = tree(
        *[(1, 0, 0, 0, 5, -1), (3, 0, 10, 0, 1, 0), (3, 0, 30, 0, 1, 1), (3, 0, 60, 0, 1, 2)],
        *[(2, 10, 30, 0, 1, 2), (2, 100, 30, 0, 1, 4)],
    )
    expected = {"axon_total_length": 100, "axon_segment_count_order_1": 1, "axon_max_path_distance": 120}
    check(cell, expected | {"dendrite_total_length": 50, "dendrite_node_count": 0, "cell_node_count": 1})


def test_an_absent_arbor_has_no_values_and_other_types_count_in_the_whole_cell():
    values = measured(line((0, 10, 0), (0, 50, 0), kind=6))
    assert values["cell_total_length"] == 40
    assert all(np.isnan(value) for name, value in values.items() if name.startswith(("axon", "dendrite")))


def test_without_a_soma_the_centre_is_the_root_of_the_largest_piece():
    cell = tree((2, 500, 0, 0, 0, -1), (2, 0, 0, 0, 0, -1), (2, 0, 30, 0, 0, 1), (2, 0, 70, 0, 0, 2))
    expected = {"axon_reach_above": 70, "axon_max_euclidean_distance": 500, "axon_total_length": 70}
    check(cell, expected | {"soma_surface": nan, "axon_total_surface": nan})


@pytest.mark.parametrize("x", [nan, np.inf, 1e200])
def test_impossible_coordinates_are_refused(x):
    with pytest.raises(AnalysisError, match="coordinates"):
        measured(line((0, 10, 0), (x, 0, 0)))


@pytest.mark.parametrize("size", [1e-4, 1e11])
def test_a_cell_of_absurd_size_is_still_measured(size):
    check(line((0, 0, 0), (size, 0, 0)), {"axon_total_length": size, "axon_box_dimension": 1}, tolerance=1e-6)
