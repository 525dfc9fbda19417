"""Collaterals, course, plexus, polarity and axonal origin, against values worked out on paper."""

from math import hypot, nan, sqrt
from statistics import mean

import numpy as np
import pytest

from analytics.morphometrics.catalogue import BY_NAME
from tests.morphometrics.cells import PAPER, line, measured, tree

SOMA = (1, 0, 0, 0, 5, -1)
# An axon that climbs 200 µm and spreads 100 µm to either side, as a Martinotti cell's does under the pia.
TEE = tree(SOMA, (2, 0, 10, 0, 1, 0), (2, 0, 210, 0, 1, 1), (2, -100, 210, 0, 1, 2), (2, 100, 210, 0, 1, 2))
# Dendrites of 300 µm up and 100 µm down. The axon leaves the lower one after 20 µm, runs 40 µm across and 160 down.
BIPOLAR = tree(
    SOMA,
    (3, 0, 10, 0, 1, 0),
    (3, 0, 310, 0, 1, 1),
    (3, 0, -10, 0, 1, 0),
    (3, 0, -30, 0, 1, 3),
    (3, 0, -110, 0, 1, 4),
    (2, 40, -30, 0, 1, 4),
    (2, 40, -190, 0, 1, 6),
)
AXON_CENTRE = np.array([40 * 20 + 160 * 40, -(40 * 30 + 160 * 110)]) / hypot(7200, 18800)
# In an elbow of two 40 µm arms, a stretch of 40 µm that ends this far along the second has the rest in the first.
PAST_THE_BEND = np.arange(2.5, 40, 5)
CHORDS = np.hypot(PAST_THE_BEND, 40 - PAST_THE_BEND)

CASES = {
    "collaterals of 290, 50 and 40 µm": (
        PAPER,
        {
            "axon_short_collateral_share_40": 0,
            "axon_short_collateral_share_80": 2 / 3,
            "axon_short_collateral_length_share_80": 90 / 380,
            "axon_long_collateral_count_160": 1,
            "axon_long_collateral_count_320": 0,
            "axon_long_collateral_density_40": 3 / 380,
            "dendrite_short_collateral_length_share_80": 60 / 150,
        },
    ),
    "an elbow in the plane": (
        line((0, 10, 0), (0, 50, 0), (40, 50, 0)),
        {
            "axon_straightness_40": mean(CHORDS) / 40,
            "axon_flat_straightness_40": mean(CHORDS) / 40,
            "axon_steepness_40": 20 / mean(CHORDS),
            "axon_straightness_80": nan,
            "dendrite_straightness_40": nan,
        },
    ),
    "an elbow into the depth of the slice": (
        line((0, 10, 0), (0, 50, 0), (0, 50, 40)),
        {"axon_straightness_40": mean(CHORDS) / 40, "axon_flat_straightness_40": 1, "axon_steepness_40": 1},
    ),
    "a ray away from the soma": (
        line((6, 8, 0), (126, 168, 0)),
        {
            "axon_near_outwardness": 1,
            "axon_midway_steepness": 0.8,
            "axon_far_outwardness": nan,
            "axon_overall_inward_share": 0,
            "axon_trunk_steepness": 0.8,
            "axon_trunk_straightness": 1,
            "axon_twig_straightness": nan,
        },
    ),
    "a twig towards the soma": (
        line((60, 0, 0), (10, 0, 0)),
        {"axon_overall_outwardness": -1, "axon_near_inward_share": 1, "axon_twig_steepness": 0},
    ),
    "a plexus at the top": (
        TEE,
        {
            "axon_top_50_length": 250,
            "axon_top_100_share": 300 / 400,
            "axon_top_50_node_count": 1,
            "axon_top_50_width": 2 * 97.5,
            "axon_bottom_50_length": 50,
            "axon_bottom_100_node_count": 0,
            "axon_bottom_50_width": 0,
            "axon_bottom_50_steepness": 1,
            "axon_relative_node_distance": 210 / hypot(100, 210),
        },
    ),
    "bipolar dendrites": (
        BIPOLAR,
        {
            "dendrite_largest_tree_share": 3 / 4,
            "dendrite_two_largest_trees_share": 1,
            "dendrite_effective_tree_count": 16 / 10,
            "dendrite_tree_unipolarity": 1 / 2,
            "dendrite_tree_bipolarity": 1,
            "dendrite_cable_unipolarity": 1 / 2,
            "dendrite_cable_bipolarity": 1,
            "dendrite_tree_verticality": 1,
            "dendrite_stem_length": 3 / 4 * 300 + 1 / 4 * 100,
            "dendrite_relative_node_distance": nan,
        },
    ),
    "dendrites at right angles": (
        tree(SOMA, (3, 0, 10, 0, 1, 0), (3, 0, 60, 0, 1, 1), (3, 10, 0, 0, 1, 0), (3, 60, 0, 0, 1, 3)),
        {
            "dendrite_tree_unipolarity": sqrt(1 / 2),
            "dendrite_tree_bipolarity": 0,
            "dendrite_tree_verticality": 1 / 2,
            "axon_origin_path": nan,
        },
    ),
    "an axon that leaves a dendrite": (
        BIPOLAR,
        {
            "axon_origin_path": 20,
            "axon_origin_distance": 30,
            "axon_heading_up": -0.6,
            "axon_heading_to_axon": AXON_CENTRE @ [0.8, -0.6],
            "axon_heading_to_dendrites": -0.6,
            "axon_dendrite_alignment": AXON_CENTRE[1],
            "axon_dendrite_height_ratio": 160 / 420,
            "axon_dendrite_width_ratio": nan,
        },
    ),
    "an axon that leaves the soma": (
        PAPER,
        {"axon_origin_path": 0, "axon_origin_distance": 10, "axon_dendrite_width_ratio": 260 / 30},
    ),
}


@pytest.mark.parametrize(("cell", "expected"), CASES.values(), ids=CASES)
def test_on_paper(cell, expected):
    values = measured(cell)
    assert {name: values[name] for name in expected} == pytest.approx(expected, nan_ok=True, abs=1e-9)


def test_a_stretch_runs_through_nodes():
    """Each arm of the tee is an elbow; the stem's 32 stretches, and 12 more in each arm, are straight."""
    assert measured(TEE)["axon_straightness_40"] == pytest.approx((32 + 2 * (12 + CHORDS.sum() / 40)) / 72)


def test_the_course_is_the_same_however_finely_it_was_traced():
    corners = np.array([(0, 10, 0), (30, 130, 20), (-90, 170, 0), (-60, 410, 40)])
    fine = np.column_stack([np.interp(np.linspace(0, 3, 91), range(4), axis) for axis in corners.T])
    names = [name for name, measure in BY_NAME.items() if measure.family == "Course"]
    coarsely, finely = measured(line(*corners)), measured(line(*fine))
    assert [finely[name] for name in names] == pytest.approx([coarsely[name] for name in names], nan_ok=True)
