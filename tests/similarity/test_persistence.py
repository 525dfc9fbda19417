import gudhi
import numpy as np
import pytest

from analytics.topology.catalogue import PERSISTENCE, SHAPE
from analytics.topology.diagrams import diagram, graph_diagram
from analytics.topology.profiles import shape_measures
from analytics.topology.shape import shape_vectors
from analytics.topology.vectors import persistence_image, persistence_measures, persistence_vector
from analytics.tree import Tree

# On one line: a dendrite goes out to 10, back to 4 and out to 7; an axon leaves it at 10 and ends at 30.
HOOK = [[1, 0, 0, 0, -1], [3, 0, 2, 0, 0], [3, 0, 10, 0, 1], [3, 0, 4, 0, 2], [3, 0, 7, 0, 3], [2, 0, 30, 0, 2]]


def lower_star(parent, values):
    """Both sweeps by gudhi, and each component's span."""
    pairs, ends = [], []
    for sign in (1, -1):
        simplices = gudhi.SimplexTree()
        for point, above in enumerate(parent):
            simplices.insert([point], sign * values[point])
            if above >= 0:
                simplices.insert([point, above], max(sign * values[point], sign * values[above]))
        found = [pair for _, pair in simplices.persistence(persistence_dim_max=True)]
        pairs += [(sign * birth, sign * death) for birth, death in found if np.isfinite(death)]
        ends += [sign * birth for birth, death in found if np.isinf(death)]
    return sorted([*pairs, (ends[1], ends[0])])


@pytest.mark.parametrize(
    ("arbor", "function", "expected"),
    [
        ("cell", "euclidean", [[30, 0], [4, 10], [7, 4]]),
        ("dendrite", "euclidean", [[10, 0], [4, 10], [7, 4]]),
        ("axon", "euclidean", [[30, 0]]),
        ("cell", "geodesic", [[28, 0], [17, 8]]),
        ("axon", "geodesic", [[28, 0]]),
    ],
)
def test_diagram_worked_out_on_paper(tree_of, arbor, function, expected):
    assert diagram(tree_of(HOOK), arbor, function).tolist() == expected


@pytest.mark.parametrize("seed", range(20))
def test_any_function_with_ties_gives_gudhis_pairs(random_tree, seed):
    parent = random_tree(seed).parent
    values = np.random.default_rng(seed).integers(0, 4 + 10 * seed, len(parent)).astype(float)
    assert sorted(map(tuple, graph_diagram(parent, values))) == lower_star(parent, values)


def test_real_cells_give_gudhis_pairs(real_data):
    import zipfile

    from data.morphology.swc import read_swc

    with zipfile.ZipFile(real_data / "medulla" / "reconstructions.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".swc")][::40]
        trees = [Tree(*read_swc(archive.read(name))[:4]) for name in names]
    for tree in trees:
        along = np.zeros(len(tree.parent))
        for point in range(1, len(along)):
            along[point] = along[tree.parent[point]] + np.linalg.norm(tree.xyz[point] - tree.xyz[tree.parent[point]])
        for function, values in (("euclidean", np.linalg.norm(tree.xyz - tree.xyz[0], axis=1)), ("geodesic", along)):
            found, expected = diagram(tree, "cell", function), np.array(lower_star(tree.parent, values))
            assert np.sort(found, axis=0) == pytest.approx(np.sort(expected, axis=0))
            assert np.sort(np.diff(found).ravel()) == pytest.approx(np.sort(np.diff(expected).ravel()))


def test_a_detached_piece_is_not_tied_to_the_soma(tree_of):
    tree = tree_of([*HOOK, [2, 0, 100, 0, -1], [2, 0, 105, 0, 6]])
    assert diagram(tree, "axon").tolist() == [[30, 0], [105, 100]]


def test_an_absent_arbor_is_undefined_and_not_zero(tree_of):
    values = dict(zip((name for name, _, _ in PERSISTENCE), persistence_measures(tree_of(HOOK[:5])), strict=True))
    assert all(np.isnan(value) == name.startswith("axon") for name, value in values.items())
    assert [values[f"cell_euclidean_persistence_{name}"] for name in ("pairs", "total", "median")] == [3, 19, 6]
    assert values["cell_geodesic_persistence_at_50"] == pytest.approx(17 * np.exp(-(33**2) / 5000))
    assert np.isnan(persistence_measures(tree_of(HOOK[:1]))).all()
    assert np.isnan(shape_measures(tree_of(HOOK[:1]))).all()


@pytest.mark.parametrize("top", [0.5, 700, 2e6])
def test_vector_is_the_papers_sum_at_any_scale(top):
    pairs, grid = np.random.default_rng(0).uniform(0, top, (300, 2)), np.linspace(0, top, 100)
    expected = [sum(abs(b - d) * np.exp(-((x - b) ** 2) / (2 * 50**2)) for b, d in pairs) for x in grid]
    assert persistence_vector(pairs, grid) == pytest.approx(expected)


def test_image_peaks_at_birth_and_death():
    image = persistence_image(np.array([[8.0, 2.0]]), np.arange(10.0), sigma=1)
    assert image[8, 2] == image.max() == 6


def test_measures_ignore_translation_and_numbering(random_tree):
    tree = random_tree(3)
    depth = np.zeros(len(tree.parent))
    for point in range(1, len(depth)):
        depth[point] = depth[tree.parent[point]] + 1
    order = np.argsort(depth, kind="stable")
    parent = np.where(tree.parent[order] < 0, -1, np.argsort(order)[tree.parent[order]]).astype(np.int32)
    moved = Tree(tree.xyz[order] + 5000, tree.radius, tree.kind[order], parent)
    assert persistence_measures(moved) == pytest.approx(persistence_measures(tree))
    stored = np.array([shape_measures(tree), shape_measures(moved)])
    free, registered = (shape_vectors(stored, registered=flag) for flag in (False, True))
    assert free[0] == pytest.approx(free[1], abs=1e-4)
    assert registered[0] != pytest.approx(registered[1], abs=1)


def test_shape_of_a_straight_axon(tree_of):
    stored = shape_measures(tree_of([[1, 0, 0, 0, -1], [2, 0, 10, 0, 0], [2, 0, 138, 0, 1]]))
    values = dict(zip((name for name, _, _ in SHAPE), stored, strict=True))
    assert stored[:4].tolist() == [10, 138, 74, 0]
    assert [values[f"axon_slice_{n}"] for n in range(1, 65)] == pytest.approx([2] * 64, abs=0.26)
    assert (shape_vectors(stored[None], registered=False) ** 2).sum() == pytest.approx(128 * 1.5)


def test_shape_of_a_flat_cell_keeps_its_cable(tree_of):
    stored = shape_measures(tree_of([[2, 0, 0, 0, -1], [2, 60, 0, 0, 0]]))
    assert (shape_vectors(stored[None], registered=False) ** 2).sum() == pytest.approx(60 * 1.5)
