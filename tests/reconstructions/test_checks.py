import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from analytics.checks.duplicates import fingerprint, first_copies, matching_pairs
from analytics.checks.flags import find_flags
from analytics.checks.transform import UPWARD, Transform
from analytics.errors import AnalysisError
from analytics.tree import Tree
from data.morphology.swc import read_swc
from data.sources import Sources


def flags(tree):
    return dict(find_flags(tree))


def test_a_sound_cell_has_no_flag(tree_of, small_swc):
    assert flags(tree_of(small_swc)) == {}


def test_missing_parts(tree_of, small_swc):
    assert flags(tree_of(small_swc[: small_swc.index("6 2")])).keys() == {"no_axon"}
    assert flags(tree_of(small_swc[: small_swc.index("8 2")])) == {"stub_axon": "the axon is a stub of 100 µm"}
    assert flags(tree_of("1 2 0 0 0 1 -1\n2 2 0 300 0 1 1")).keys() == {"no_soma", "no_dendrites"}


def test_a_disconnected_piece(tree_of, small_swc):
    tree = tree_of(small_swc + "9 2 90 0 0 1 -1\n10 2 97 0 0 1 9")
    assert flags(tree) == {"disconnected": "a disconnected piece with 7 µm of cable"}


@pytest.mark.parametrize("scale", [1000, 0.001])
def test_nanometres_and_millimetres(tree_of, small_swc, scale):
    assert "units" in flags(Transform(scale=scale).apply(tree_of(small_swc)))


@pytest.mark.parametrize(("step", "is_jump"), [((0, 0, 60), True), ((60, 0, 0), False), ((120, 0, 0), True)])
def test_jumps(tree_of, step, is_jump):
    line = "".join(f"{y + 1} 2 0 {y} 0 1 {y or -1}\n" for y in range(30))
    assert ("jumps" in flags(tree_of(line + f"31 2 {step[0]} 29 {step[2]} 1 30"))) == is_jump


@pytest.mark.parametrize(("face", "is_cut"), [(np.inf, False), (40, True)])
def test_a_star_is_cut_when_its_rays_stop_at_a_plane(tree_of, as_swc, face, is_cut):
    rays = Rotation.random(80, rng=0).apply([0, 0, 150])
    rays *= np.minimum(1, face / np.maximum(rays[:, 2:], 1e-9))
    rows = [[1, 1, 0, 0, 0, 5, -1], *([number, 3, *ray, 1, 1] for number, ray in enumerate(rays, 2))]
    assert ("cut" in flags(tree_of(as_swc(rows)))) == is_cut


def test_copies_are_found_however_they_were_changed(tree_of, grow, as_swc):
    cells = [tree_of(as_swc(grow(seed))) for seed in range(30)]
    original = cells[7]
    turned = Rotation.random(rng=1).apply(original.xyz * [-1, 1, 1.4]) + 900
    copies = [original._replace(xyz=turned.round(2)), original._replace(xyz=original.xyz * 1000)]
    prints = np.array([fingerprint(tree) for tree in cells + copies])
    assert first_copies(prints).tolist() == [*range(30), 7, 7]
    assert matching_pairs(prints[30:], prints[:30]).tolist() == [[0, 7], [1, 7]]


def test_simple_cells_are_copies_only_if_alike_in_size_too(tree_of, small_swc):
    tree = tree_of(small_swc)
    prints = [fingerprint(tree._replace(xyz=xyz)) for xyz in (tree.xyz, tree.xyz * 1.01, tree.xyz + 50)]
    assert first_copies(np.array(prints)).tolist() == [0, 1, 0]


def test_the_four_real_pairs(real_data):
    files = list(Sources([real_data / "awkward/same-cell-twice.zip"], [".swc"]))
    prints = np.array([fingerprint(Tree(*read_swc(file.content)[:4])) for file in files])
    assert len({file.content for file in files}) == 8
    assert first_copies(prints).tolist() == [0, 0, 2, 2, 4, 5, 4, 5]


@pytest.mark.parametrize("up", UPWARD)
def test_the_upward_axis_becomes_y_without_mirroring(tree_of, small_swc, up):
    moved = Transform(up=up).move(np.eye(3), tree_of(small_swc))
    assert (moved["xyz".index(up[-1])] * (-1 if "-" in up else 1)).tolist() == [0, 1, 0]
    assert np.linalg.det(moved) == pytest.approx(1)


def test_scale_shrinkage_and_turn_on_paper(tree_of):
    tree = Transform(scale=2, shrinkage=0.25, turn=90).apply(tree_of("1 1 10 0 0 3 -1\n2 3 11 0 3 1 1"))
    assert tree.xyz.tolist() == [[20, 0, 0], [20, 2, 8]]
    assert tree.radius.tolist() == [6, 2]


@pytest.mark.parametrize("wrong", [{"up": "w"}, {"scale": 0}, {"scale": np.nan}, {"shrinkage": 1.3}, {"turn": np.inf}])
def test_an_impossible_transform_is_refused(wrong):
    with pytest.raises(AnalysisError, match="not"):
        Transform(**wrong)


def test_a_tree_that_starts_far_from_its_soma(tree_of, small_swc):
    tree = tree_of(small_swc + "9 2 400 0 0 1 1\n10 2 407 0 0 1 9\n")
    assert flags(tree) == {"disconnected": "a tree starts 400 µm away from the soma"}
